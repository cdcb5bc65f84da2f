/* RC6 with a block in each word of a vector. The key schedule and single blocks are the portable ones. */
#include "../c/rc6.c"
#include "ciphermeter_vectors.h"

/* Independent groups of blocks, which fill the wait for a product. */
#define GROUPS (VECTOR_BITS == 512 ? 8 : 4)
#define BATCH_BLOCKS (GROUPS * CM_VECTOR_WORDS)

CM_INLINE cm_vector quadratics(cm_vector x) {
    cm_vector product = x * (x + x + 1);
    return CM_ROTL(product, 5);
}

#if CM_ENCRYPT
CM_BATCH void encrypt_batch(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    const uint32_t *subkey = schedule->subkeys;
    cm_vector state[GROUPS][4];
    CM_EACH(g, GROUPS) {
        cm_load_blocks(state[g], in, g);
        state[g][1] += subkey[0], state[g][3] += subkey[1];
    }
    CM_EACH(round, CM_ROUNDS) {
        subkey += 2;
        CM_EACH(g, GROUPS) {
            cm_vector *x = state[g], t = quadratics(x[1]), u = quadratics(x[3]);
            cm_vector a = cm_rotl_each(x[0] ^ t, u) + subkey[0], c = cm_rotl_each(x[2] ^ u, t) + subkey[1];
            x[0] = x[1], x[1] = c, x[2] = x[3], x[3] = a;
        }
    }
    CM_EACH(g, GROUPS) {
        state[g][0] += subkey[2], state[g][2] += subkey[3];
        cm_store_blocks(out, g, state[g]);
    }
}

CM_IN_BATCHES(encrypt, encrypt_batch)
#endif

#if CM_DECRYPT
CM_BATCH void decrypt_batch(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    const uint32_t *subkey = schedule->subkeys + 2 * CM_ROUNDS;
    cm_vector state[GROUPS][4];
    CM_EACH(g, GROUPS) {
        cm_load_blocks(state[g], in, g);
        state[g][0] -= subkey[2], state[g][2] -= subkey[3];
    }
    CM_EACH(round, CM_ROUNDS) {
        CM_EACH(g, GROUPS) {
            cm_vector *x = state[g], t = quadratics(x[0]), u = quadratics(x[2]);
            cm_vector a = cm_rotr_each(x[3] - subkey[0], u) ^ t, c = cm_rotr_each(x[1] - subkey[1], t) ^ u;
            x[1] = x[0], x[0] = a, x[3] = x[2], x[2] = c;
        }
        subkey -= 2;
    }
    CM_EACH(g, GROUPS) {
        state[g][1] -= subkey[0], state[g][3] -= subkey[1];
        cm_store_blocks(out, g, state[g]);
    }
}

CM_IN_BATCHES(decrypt, decrypt_batch)
#endif
