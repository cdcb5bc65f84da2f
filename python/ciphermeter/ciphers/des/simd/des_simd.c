/* DES or Triple DES, bitsliced (Biham, "A Fast New DES Implementation in Software"): a vector holds one bit of as
 * many blocks as it has bits, and the permutations are only a choice of vector. Single blocks are the portable ones. */
#include "vector/portable_begin.h"
#include "../c/des.c"
#include "vector/portable_end.h"

#include "ciphermeter_vectors.h"

#if VECTOR_BITS == 512
#include "ternary_sboxes.h"
#define FLIPS(box) 0
#else
#include "plain_sboxes.h"
#define FLIPS(box) sbox_##box##_flips
#endif

/* In this order a round's first boxes need few outputs of the last boxes before, so that rounds overlap. */
#define EACH_BOX(X) X(8) X(6) X(4) X(3) X(2) X(1) X(7) X(5)

#define BATCH_BLOCKS VECTOR_BITS

struct cm_schedule {
    uint32_t key_bits[STAGES][STAGE_ROUNDS][8][6]; /* each as a word of zeros or of ones */
    struct portable_schedule portable;
};
CM_SCHEDULE_SIZE;

static void spread_subkeys(struct cm_schedule *schedule, const uint8_t *key) {
    (void)key;
    for (int stage = 0; stage < STAGES; stage++)
        for (int round = 0; round < STAGE_ROUNDS; round++) {
            const struct des_subkey *subkey = &schedule->portable.subkeys[stage][round];
#define SPREAD(box) CM_EACH(bit, 6) schedule->key_bits[stage][round][box - 1][bit] = \
    -(uint32_t)((CM_BYTE(box % 2 ? subkey->odd : subkey->even, (8 - box) / 2) ^ FLIPS(box)) >> bit & 1);
            EACH_BOX(SPREAD)
        }
}

/* Slice n holds bit n of each block, read as a little-endian number. The initial permutation takes the left half from
 * the even slices and the right half from the odd ones. This finds a half's bit, counted from 0 on the left. */
#define SLICE(bit) (62 - 8 * ((bit) % 8) - 2 * ((bit) / 8))

CM_INLINE void bitsliced_round(cm_vector *left, const cm_vector *right,
                               const uint32_t key_bits[8][6]) {
    /* Makes the portable tables' P1 to P8 list where each box's outputs go. */
#undef PLACE
#define PLACE(n, s, a, b, c, d) {d - 1, c - 1, b - 1, a - 1}
#define APPLY(box) { \
    static const int places[4] = P##box(0, 0); \
    cm_vector x[6], y[4]; \
    CM_EACH(bit, 6) x[bit] = right[SLICE((4 * box + 32 - bit) % 32)] ^ key_bits[box - 1][bit]; \
    sbox_##box(x, y); \
    CM_EACH(bit, 4) left[SLICE(places[bit])] ^= y[bit]; \
}
    EACH_BOX(APPLY)
}

/* Half of the transposition of 64 by 64 bits in each 64-bit lane: eight vectors trade fields of `width` bits. */
CM_INLINE void trade_fields(cm_vector v[8], int width) {
    CM_EACH(level, 3) CM_EACH(i, 8) {
        int other = i | 1 << level, distance = width << level;
        if (other == i) continue;
        cm_vector low_fields = (cm_vector)((cm_vector64){0} + UINT64_MAX / ((UINT64_C(1) << distance) + 1));
        cm_vector down = (cm_vector)((cm_vector64)v[i] >> distance);
        if (VECTOR_BITS == 256) { /* a selection would take it three instructions */
            cm_vector difference = (down ^ v[other]) & low_fields;
            v[i] ^= (cm_vector)((cm_vector64)difference << distance), v[other] ^= difference;
        } else {
            v[i] = cm_select(low_fields, v[i], (cm_vector)((cm_vector64)v[other] << distance));
            v[other] = cm_select(low_fields, down, v[other]);
        }
    }
}

CM_INLINE void trade_bytes(cm_vector slices[64]) {
    for (int n = 0; n < 8; n++) {
        cm_vector v[8];
        CM_EACH(i, 8) v[i] = slices[n + 8 * i];
        trade_fields(v, 8);
        CM_EACH(i, 8) slices[n + 8 * i] = v[i];
    }
}

CM_BATCH void run_batch(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    cm_vector slices[64], v[8];
    int left = 0; /* which of the two sets of slices is the left half */
    for (int n = 0; n < 64; n += 8) {
        CM_EACH(i, 8) v[i] = cm_load(in + (n + i) * CM_VECTOR_BYTES);
        trade_fields(v, 1);
        CM_EACH(i, 8) slices[n + i] = v[i];
    }
    trade_bytes(slices);
    for (int stage = 0; stage < STAGES; stage++, left ^= 1)
        for (int round = 0; round < STAGE_ROUNDS; round++, left ^= 1)
            bitsliced_round(slices + left, slices + (left ^ 1), schedule->key_bits[stage][round]);
    trade_bytes(slices);
    for (int n = 0; n < 64; n += 8) {
        CM_EACH(i, 8) v[i] = slices[n + (i ^ (STAGE_ROUNDS + 1) * STAGES % 2)];
        trade_fields(v, 1);
        CM_EACH(i, 8) cm_store(out + (n + i) * CM_VECTOR_BYTES, v[i]);
    }
}

#if CM_ENCRYPT
CM_EXTEND_PORTABLE(encrypt, spread_subkeys)
CM_IN_BATCHES(encrypt, run_batch)
#endif

#if CM_DECRYPT
CM_EXTEND_PORTABLE(decrypt, spread_subkeys)
CM_IN_BATCHES(decrypt, run_batch)
#endif
