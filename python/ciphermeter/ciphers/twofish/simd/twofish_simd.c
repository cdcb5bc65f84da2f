/* Twofish with a block in each word of a vector. For g, four vectors of words become four planes of bytes, so that
 * each keyed S-box serves a whole vector. Single blocks are the portable ones. */
#include "vector/portable_begin.h"
#include "../c/twofish.c"
#include "vector/portable_end.h"

#include "ciphermeter_vectors.h"

/* The MDS matrix has three coefficients. */
enum { BY_01, BY_5B, BY_EF, COEFFICIENTS };

CM_INLINE unsigned times(int coefficient, unsigned y) {
    return y ^ (coefficient == BY_01 ? 0 : OVER_X2(y)) ^ (coefficient == BY_EF ? OVER_X(y) : 0);
}

/* Either header defines struct keyed_boxes, make_boxes(), and multiples(), which gives the output of S-box j on
 * each of two planes, times each coefficient. */
#if VECTOR_BITS == 512
#include "byte_boxes.h"
#else
#include "nibble_boxes.h"
#endif

struct cm_schedule {
    struct keyed_boxes boxes;
    struct portable_schedule portable;
};
CM_SCHEDULE_SIZE;

/* Independent sets of four groups. The byte permutes are so quick that one set would leave the CPU waiting. */
#define SETS (VECTOR_BITS == 512 ? 2 : 1)
#define GROUPS (4 * SETS)
#define BATCH_BLOCKS (GROUPS * CM_VECTOR_WORDS)

static void add_boxes(struct cm_schedule *schedule, const uint8_t *key) {
    make_boxes(&schedule->boxes, &schedule->portable, key);
}

/* g of word 0, and of word 1 rotated left by a byte, in each of four groups. */
CM_INLINE void g_vectors(const struct keyed_boxes *boxes, cm_vector state[4][4], cm_vector results[2][4]) {
    cm_vector inputs[4][2], products[4][2][COEFFICIENTS];
    CM_EACH(word, 2) {
        cm_vector planes[4];
        CM_EACH(n, 4) planes[n] = state[n][word];
        cm_to_planes(planes);
        CM_EACH(j, 4) inputs[(j + word) % 4][word] = planes[j];
    }
    CM_READ_AFRESH(boxes);
    multiples(boxes, inputs, products);
    CM_EACH(word, 2) {
#define ROW(a, b, c, d) \
    cm_xor3(products[0][word][BY_##a] ^ products[1][word][BY_##b], products[2][word][BY_##c], products[3][word][BY_##d])
        results[word][0] = ROW(01, EF, 5B, 5B);
        results[word][1] = ROW(5B, EF, EF, 01);
        results[word][2] = ROW(EF, 5B, 01, EF);
        results[word][3] = ROW(EF, 01, EF, 5B);
        cm_from_planes(results[word]);
    }
}

CM_INLINE void round_on_four(const struct cm_schedule *schedule, cm_vector state[4][4], int round, int decrypting) {
    const uint32_t *subkey = schedule->portable.subkeys + 8 + 2 * round;
    cm_vector results[2][4], *u = results[0], *v = results[1];
    g_vectors(&schedule->boxes, state, results);
    CM_EACH(n, 4) {
        cm_vector *x = state[n], sum = u[n] + v[n], first = sum + subkey[0], second = sum + (v[n] + subkey[1]);
        if (decrypting) first ^= CM_ROTL(x[2], 1), second ^= x[3], second = CM_ROTR(second, 1);
        else first ^= x[2], first = CM_ROTR(first, 1), second ^= CM_ROTL(x[3], 1);
        x[2] = x[0], x[3] = x[1], x[0] = first, x[1] = second;
    }
}

CM_INLINE void run_batch(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out, int decrypting) {
    const uint32_t *whitening = schedule->portable.subkeys;
    cm_vector state[GROUPS][4];
    CM_EACH(n, GROUPS) {
        cm_load_blocks(state[n], in, n);
        CM_EACH(i, 4) state[n][i] ^= whitening[decrypting ? 4 + i : i];
    }
    for (int done = 0; done < CM_ROUNDS; done++) {
        int round = decrypting ? CM_ROUNDS - 1 - done : done;
        CM_EACH(set, SETS) round_on_four(schedule, state + 4 * set, round, decrypting);
    }
    CM_EACH(n, GROUPS) {
        cm_vector x[4];
        CM_EACH(i, 4) x[i] = state[n][i ^ 2] ^ whitening[decrypting ? i : 4 + i];
        cm_store_blocks(out, n, x);
    }
}

#if CM_ENCRYPT
CM_BATCH void encrypt_batch(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    run_batch(schedule, in, out, 0);
}

CM_EXTEND_PORTABLE(encrypt, add_boxes)
CM_IN_BATCHES(encrypt, encrypt_batch)
#endif

#if CM_DECRYPT
CM_BATCH void decrypt_batch(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    run_batch(schedule, in, out, 1);
}

CM_EXTEND_PORTABLE(decrypt, add_boxes)
CM_IN_BATCHES(decrypt, decrypt_batch)
#endif
