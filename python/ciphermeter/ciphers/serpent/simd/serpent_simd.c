/* Serpent with a block in each word of a vector. The key schedule and single blocks are the portable ones. */
#include "../c/serpent.c"
#include "ciphermeter_vectors.h"

/* Independent groups of blocks, since one round has few operations that can run at once. */
#define GROUPS (VECTOR_BITS == 512 ? 6 : 4)
#define BATCH_BLOCKS (GROUPS * CM_VECTOR_WORDS)

#if VECTOR_BITS == 512
#include "ternary_sboxes.h"
#define CIRCUIT(ternary, plain, n) case n: ternary##n(x, x); break;
#else
#define CIRCUIT(ternary, plain, n) case n: plain##n(cm_vector, x[0], x[1], x[2], x[3]); break;
#endif
#define CIRCUITS(name, ...) \
    CM_INLINE void name(cm_vector x[4], unsigned number) { \
        switch (number % 8) { \
            CIRCUIT(__VA_ARGS__, 0) CIRCUIT(__VA_ARGS__, 1) CIRCUIT(__VA_ARGS__, 2) CIRCUIT(__VA_ARGS__, 3) \
            CIRCUIT(__VA_ARGS__, 4) CIRCUIT(__VA_ARGS__, 5) CIRCUIT(__VA_ARGS__, 6) CIRCUIT(__VA_ARGS__, 7) \
        } \
    }

CM_INLINE void add_subkeys(cm_vector state[GROUPS][4], const uint32_t *subkey) {
    CM_EACH(i, 4) CM_EACH(g, GROUPS) state[g][i] ^= subkey[i];
}

#if CM_ENCRYPT
CIRCUITS(substitute_vectors, sbox_, SBOX_)

CM_INLINE void transform_vectors(cm_vector state[GROUPS][4]) {
#define STEP(i, value, count) CM_EACH(g, GROUPS) { cm_vector *x = state[g], sum = value; x[i] = CM_ROTL(sum, count); }
    STEP(0, x[0], 13)
    STEP(2, x[2], 3)
    STEP(1, cm_xor3(x[1], x[0], x[2]), 1)
    STEP(3, cm_xor3(x[3], x[2], x[0] << 3), 7)
    STEP(0, cm_xor3(x[0], x[1], x[3]), 5)
    STEP(2, cm_xor3(x[2], x[3], x[1] << 7), 22)
}

CM_BATCH void encrypt_batch(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    cm_vector state[GROUPS][4];
    CM_EACH(g, GROUPS) cm_load_blocks(state[g], in, g);
    for (int base = 0; base < CM_ROUNDS; base += 8) {
        CM_EACH(n, 8) {
            add_subkeys(state, schedule->subkeys[base + n]);
            CM_EACH(g, GROUPS) substitute_vectors(state[g], (unsigned)n);
            if (n == (CM_ROUNDS - 1) % 8 && base + 8 >= CM_ROUNDS) break;
            transform_vectors(state);
        }
    }
    add_subkeys(state, schedule->subkeys[CM_ROUNDS]);
    CM_EACH(g, GROUPS) cm_store_blocks(out, g, state[g]);
}

CM_IN_BATCHES(encrypt, encrypt_batch)
#endif

#if CM_DECRYPT
CIRCUITS(unsubstitute_vectors, inverse_, INVERSE_)

CM_INLINE void untransform_vectors(cm_vector state[GROUPS][4]) {
#define STEP_BACK(i, count, a, b) \
    CM_EACH(g, GROUPS) { cm_vector *x = state[g]; x[i] = cm_xor3(CM_ROTR(x[i], count), a, b); }
    STEP_BACK(2, 22, x[3], x[1] << 7)
    STEP_BACK(0, 5, x[1], x[3])
    STEP_BACK(3, 7, x[2], x[0] << 3)
    STEP_BACK(1, 1, x[0], x[2])
    CM_EACH(g, GROUPS) state[g][0] = CM_ROTR(state[g][0], 13), state[g][2] = CM_ROTR(state[g][2], 3);
}

CM_BATCH void decrypt_batch(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    cm_vector state[GROUPS][4];
    CM_EACH(g, GROUPS) cm_load_blocks(state[g], in, g);
    add_subkeys(state, schedule->subkeys[CM_ROUNDS]);
    for (int top = CM_ROUNDS - 1; top >= 0; top -= 8) {
        CM_EACH(n, 8) {
            CM_EACH(g, GROUPS) unsubstitute_vectors(state[g], (unsigned)(CM_ROUNDS - 1 - n));
            add_subkeys(state, schedule->subkeys[top - n]);
            if (n == (CM_ROUNDS - 1) % 8 && top < 8) break;
            untransform_vectors(state);
        }
    }
    CM_EACH(g, GROUPS) cm_store_blocks(out, g, state[g]);
}

CM_IN_BATCHES(decrypt, decrypt_batch)
#endif
