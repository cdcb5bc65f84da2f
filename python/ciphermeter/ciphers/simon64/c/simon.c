/* Simon-64/128 and Simon-128/128 (Beaulieu et al., "The SIMON and SPECK Families of Lightweight Block Ciphers"). */
#include "../../speck64/c/half_blocks.h"

/* The sequence z3 or z2, of period 62, first bit lowest. */
#define PERIOD 62
#if KEY_WORDS == 4
static const uint8_t z[8] CM_TABLE = {0xdb, 0x35, 0xa6, 0x07, 0x12, 0xe5, 0x2c, 0x3c};
#else
static const uint8_t z[8] CM_TABLE = {0xf5, 0x0e, 0x2c, 0x19, 0x85, 0xf8, 0x69, 0x33};
#endif

static void expand_key(word *k, const uint8_t *key) {
    uint8_t bit = 0;
    CM_UNROLL for (int i = 0; i < KEY_WORDS; i++)
        if (i < CM_ROUNDS) k[i] = load(key + WORD_BYTES * i);
    CM_UNROLL_ROUNDS for (int i = KEY_WORDS; i < CM_ROUNDS; i++) {
        word t = rotr(k[i - 1], 3), constant = ~(word)3 | (CM_READ(z[bit / 8]) >> bit % 8 & 1);
#if KEY_WORDS == 4
        t ^= k[i - 3];
#endif
        k[i] = group(group(k[i - KEY_WORDS] ^ constant) ^ t) ^ rotr(t, 1);
        if (++bit == PERIOD) bit = 0;
    }
}

CM_INLINE word feistel(word y, word x, word subkey) {
    word once = rotl(x, 1);
    return group(group(y ^ subkey) ^ (CM_WIDE_CPU ? rotl(x, 2) : rotl(once, 1))) ^ (once & rotl(x, 8));
}

#if CM_ENCRYPT
void cm_setup_encrypt(struct cm_schedule *schedule, const uint8_t *key) { expand_key(schedule->subkeys, key); }

void cm_encrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    word y = load(in), x = load(in + WORD_BYTES);
    CM_UNROLL_ROUNDS for (int i = 0; i < CM_ROUNDS; i++) {
        word next = feistel(y, x, schedule->subkeys[i]);
        y = x, x = next;
    }
    store(out, y), store(out + WORD_BYTES, x);
}
#endif

#if CM_DECRYPT
void cm_setup_decrypt(struct cm_schedule *schedule, const uint8_t *key) { expand_key(schedule->subkeys, key); }

void cm_decrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    word y = load(in), x = load(in + WORD_BYTES);
    CM_UNROLL_ROUNDS for (int i = CM_ROUNDS - 1; i >= 0; i--) {
        word previous = feistel(x, y, schedule->subkeys[i]);
        x = y, y = previous;
    }
    store(out, y), store(out + WORD_BYTES, x);
}
#endif
