/* Serpent (Anderson, Biham and Knudsen, "Serpent: A Proposal for the Advanced Encryption Standard"), bitsliced. */
#include "ciphermeter_words.h"
#include "sboxes.h"

#define KEY_WORDS (CM_KEY_BITS / 32)
#define GOLDEN_RATIO UINT32_C(0x9e3779b9)

struct cm_schedule {
    uint32_t subkeys[CM_ROUNDS + 1][4];
};
CM_SCHEDULE_SIZE;

/* Defines a function that applies box `number` of a family of circuits. Unrolling removes the choice. */
#define BOX_CASE(family, n) case n: family##n(uint32_t, x[0], x[1], x[2], x[3]); break;
#define BOXES(name, family) \
    CM_INLINE void name(uint32_t x[4], unsigned number) { \
        switch (number % 8) { \
            BOX_CASE(family, 0) BOX_CASE(family, 1) BOX_CASE(family, 2) BOX_CASE(family, 3) \
            BOX_CASE(family, 4) BOX_CASE(family, 5) BOX_CASE(family, 6) BOX_CASE(family, 7) \
        } \
    }

BOXES(substitute, SBOX_)

static void expand_key(uint32_t (*subkeys)[4], const uint8_t *key) {
    uint32_t w[8]; /* the last eight prekeys */
    CM_UNROLL for (int i = 0; i < 8; i++) w[i] = i < KEY_WORDS ? cm_load_le32(key + 4 * i) : i == KEY_WORDS;
    for (unsigned base = 0; base <= CM_ROUNDS; base += 8) {
        CM_UNROLL_ROUNDS for (unsigned n = 0; n < 8; n++) {
            uint32_t x[4];
            if (base + n > CM_ROUNDS) return;
            CM_UNROLL for (unsigned j = 0; j < 4; j++) {
                unsigned i = 4 * n + j;
                uint32_t older = cm_group32(GOLDEN_RATIO ^ (4 * base + i) ^ w[i % 8] ^ w[(i + 3) % 8] ^ w[(i + 5) % 8]);
                x[j] = w[i % 8] = cm_rotl32(older ^ w[(i + 7) % 8], 11);
            }
            substitute(x, 3 - n);
            CM_UNROLL for (int j = 0; j < 4; j++) subkeys[base + n][j] = cm_group32(x[j]);
        }
    }
}

CM_INLINE void add_subkey(uint32_t x[4], const uint32_t *subkey) {
    CM_UNROLL for (int i = 0; i < 4; i++) x[i] = cm_group32(x[i] ^ subkey[i]);
}

#if CM_ENCRYPT
#if CM_WIDE_CPU
BOXES(substitute_in_round, QUICK_SBOX_)
#else
#define substitute_in_round substitute
#endif

CM_INLINE void transform(uint32_t x[4]) {
    uint32_t a = cm_rotl32(x[0], 13), c = cm_rotl32(x[2], 3);
    x[1] = cm_rotl32(cm_group32(x[1] ^ a) ^ c, 1);
    x[3] = cm_rotl32(cm_group32(x[3] ^ c) ^ a << 3, 7);
    x[0] = cm_rotl32(cm_group32(a ^ x[1]) ^ x[3], 5);
    x[2] = cm_rotl32(cm_group32(c ^ x[3]) ^ x[1] << 7, 22);
}

void cm_setup_encrypt(struct cm_schedule *schedule, const uint8_t *key) { expand_key(schedule->subkeys, key); }

void cm_encrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    uint32_t x[4];
    CM_UNROLL for (int i = 0; i < 4; i++) x[i] = cm_load_le32(in + 4 * i);
    for (unsigned base = 0; base < CM_ROUNDS; base += 8) {
        CM_UNROLL_ROUNDS for (unsigned n = 0; n < 8; n++) {
            add_subkey(x, schedule->subkeys[base + n]);
            substitute_in_round(x, n);
            if (n == (CM_ROUNDS - 1) % 8 && base + 8 >= CM_ROUNDS) break;
            transform(x);
        }
    }
    CM_UNROLL for (int i = 0; i < 4; i++) cm_store_le32(out + 4 * i, x[i] ^ schedule->subkeys[CM_ROUNDS][i]);
}
#endif

#if CM_DECRYPT
#if CM_WIDE_CPU
BOXES(unsubstitute, QUICK_INVERSE_)
#else
BOXES(unsubstitute, INVERSE_)
#endif

CM_INLINE void untransform(uint32_t x[4]) {
    uint32_t a = cm_rotr32(x[0], 5) ^ cm_group32(x[1] ^ x[3]), c = cm_group32(cm_rotr32(x[2], 22) ^ x[3]) ^ x[1] << 7;
    x[1] = cm_group32(cm_rotr32(x[1], 1) ^ a) ^ c;
    x[3] = cm_group32(cm_rotr32(x[3], 7) ^ c) ^ a << 3;
    x[0] = cm_rotr32(a, 13);
    x[2] = cm_rotr32(c, 3);
}

void cm_setup_decrypt(struct cm_schedule *schedule, const uint8_t *key) { expand_key(schedule->subkeys, key); }

void cm_decrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    uint32_t x[4];
    CM_UNROLL for (int i = 0; i < 4; i++) x[i] = cm_load_le32(in + 4 * i) ^ schedule->subkeys[CM_ROUNDS][i];
    for (int top = CM_ROUNDS - 1; top >= 0; top -= 8) {
        CM_UNROLL_ROUNDS for (int n = 0; n < 8; n++) {
            unsubstitute(x, (unsigned)(CM_ROUNDS - 1 - n));
            add_subkey(x, schedule->subkeys[top - n]);
            if (n == (CM_ROUNDS - 1) % 8 && top < 8) break;
            untransform(x);
        }
    }
    CM_UNROLL for (int i = 0; i < 4; i++) cm_store_le32(out + 4 * i, x[i]);
}
#endif
