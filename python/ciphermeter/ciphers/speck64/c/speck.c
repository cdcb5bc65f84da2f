/* Speck-64/128 and Speck-128/128 (Beaulieu et al., "The SIMON and SPECK Families of Lightweight Block Ciphers"). */
#include "half_blocks.h"

#define ROUND(x, y, subkey) (x = (rotr(x, 8) + y) ^ (subkey), y = rotl(y, 3) ^ x)

static void expand_key(word *subkeys, const uint8_t *key) {
    word k = load(key), l[KEY_WORDS - 1];
    int j = 0;
    CM_UNROLL for (int i = 1; i < KEY_WORDS; i++) l[i - 1] = load(key + WORD_BYTES * i);
    CM_UNROLL_ROUNDS for (unsigned i = 0; i < CM_ROUNDS; i++) {
        subkeys[i] = k;
        ROUND(l[j], k, i);
        if (++j == KEY_WORDS - 1) j = 0;
    }
}

#if CM_ENCRYPT
void cm_setup_encrypt(struct cm_schedule *schedule, const uint8_t *key) { expand_key(schedule->subkeys, key); }

void cm_encrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    word y = load(in), x = load(in + WORD_BYTES);
    CM_UNROLL_ROUNDS for (int i = 0; i < CM_ROUNDS; i++) ROUND(x, y, schedule->subkeys[i]);
    store(out, y), store(out + WORD_BYTES, x);
}
#endif

#if CM_DECRYPT
void cm_setup_decrypt(struct cm_schedule *schedule, const uint8_t *key) { expand_key(schedule->subkeys, key); }

void cm_decrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    word y = load(in), x = load(in + WORD_BYTES);
    CM_UNROLL_ROUNDS for (int i = CM_ROUNDS - 1; i >= 0; i--) {
        y = rotr(y ^ x, 3);
        x = rotl((x ^ schedule->subkeys[i]) - y, 8);
    }
    store(out, y), store(out + WORD_BYTES, x);
}
#endif
