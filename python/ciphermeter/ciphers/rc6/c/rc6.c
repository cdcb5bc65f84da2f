/* RC6-32 (Rivest, Robshaw, Sidney and Yin, "The RC6 Block Cipher"). */
#include "ciphermeter_words.h"

#define KEY_WORDS (CM_KEY_BITS / 32)
#define SUBKEYS (2 * CM_ROUNDS + 4)
#define MIXING_STEPS (3 * (SUBKEYS > KEY_WORDS ? SUBKEYS : KEY_WORDS))
#define P UINT32_C(0xb7e15163)
#define Q UINT32_C(0x9e3779b9)

struct cm_schedule {
    uint32_t subkeys[SUBKEYS];
};
CM_SCHEDULE_SIZE;

static void expand_key(uint32_t *subkeys, const uint8_t *key) {
    uint32_t words[KEY_WORDS], x = 0, y = 0, initial = P;
    int i = 0, j = 0;
    CM_UNROLL for (int n = 0; n < KEY_WORDS; n++) words[n] = cm_load_le32(key + 4 * n);
    CM_UNROLL_ROUNDS for (int step = 0; step < MIXING_STEPS; step++) {
        x = subkeys[i] = cm_rotl32(cm_group32((step < SUBKEYS ? initial : subkeys[i]) + x) + y, 3);
        y = words[j] = cm_rotl32(cm_group32(words[j] + y) + x, (unsigned)(x + y));
        initial += Q;
        if (++i == SUBKEYS) i = 0;
        if (++j == KEY_WORDS) j = 0;
    }
}

CM_INLINE uint32_t quadratic(uint32_t x) { return cm_rotl32(x * (2 * x + 1), 5); }

#if CM_ENCRYPT
void cm_setup_encrypt(struct cm_schedule *schedule, const uint8_t *key) { expand_key(schedule->subkeys, key); }

void cm_encrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    const uint32_t *subkey = schedule->subkeys;
    uint32_t a = cm_load_le32(in), b = cm_load_le32(in + 4) + subkey[0];
    uint32_t c = cm_load_le32(in + 8), d = cm_load_le32(in + 12) + subkey[1];
    CM_UNROLL_ROUNDS for (int round = 0; round < CM_ROUNDS; round++) {
        uint32_t t = quadratic(b), u = quadratic(d);
        subkey += 2;
        uint32_t new_d = cm_rotl32(a ^ t, (unsigned)u) + subkey[0], new_b = cm_rotl32(c ^ u, (unsigned)t) + subkey[1];
        a = b, b = new_b, c = d, d = new_d;
    }
    cm_store_le32(out, a + subkey[2]), cm_store_le32(out + 4, b);
    cm_store_le32(out + 8, c + subkey[3]), cm_store_le32(out + 12, d);
}
#endif

#if CM_DECRYPT
void cm_setup_decrypt(struct cm_schedule *schedule, const uint8_t *key) { expand_key(schedule->subkeys, key); }

void cm_decrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    const uint32_t *subkey = schedule->subkeys + 2 * CM_ROUNDS;
    uint32_t a = cm_load_le32(in) - subkey[2], b = cm_load_le32(in + 4);
    uint32_t c = cm_load_le32(in + 8) - subkey[3], d = cm_load_le32(in + 12);
    CM_UNROLL_ROUNDS for (int round = 0; round < CM_ROUNDS; round++) {
        uint32_t t = quadratic(a), u = quadratic(c);
        uint32_t old_a = cm_rotr32(d - subkey[0], (unsigned)u) ^ t, old_c = cm_rotr32(b - subkey[1], (unsigned)t) ^ u;
        subkey -= 2;
        b = a, a = old_a, d = c, c = old_c;
    }
    cm_store_le32(out, a), cm_store_le32(out + 4, b - subkey[0]);
    cm_store_le32(out + 8, c), cm_store_le32(out + 12, d - subkey[1]);
}
#endif
