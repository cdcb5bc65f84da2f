/* MARS with a block in each word of a vector. The key schedule and single blocks are the portable ones. */
#include "vector/portable_begin.h"
#include "../c/mars.c"
#include "vector/portable_end.h"

#include "ciphermeter_vectors.h"

#define GROUPS 4
#define BATCH_BLOCKS (GROUPS * CM_VECTOR_WORDS)
#define EACH_GROUP CM_EACH(g, GROUPS)

/* Either header defines the schedule, add_sbox(), and three functions on a word of each of the four groups:
 *   make_indices(indices, words)
 *   look_up_byte(entries, schedule, half, indices, n)    S0 or S1 of byte n
 *   look_up_nine(entries, schedule, indices)             S of the low nine bits */
#if VECTOR_BITS == 512
#include "permuted_sbox.h"
#else
#include "gathered_sbox.h"
#endif
CM_SCHEDULE_SIZE;

/* Word 0 of every group, then word 1, and so on. As in the portable code, decryption keeps them in reverse order. */
typedef cm_vector batch[4][GROUPS];

/* Combines an entry for byte n of word 0 into another word. */
#define MIX(word, operator, half, n) do { \
    cm_vector entries[GROUPS]; \
    look_up_byte(entries, schedule, half, indices, n); \
    EACH_GROUP x[word][g] operator entries[g]; \
} while (0)

CM_INLINE void advance(batch x, int g, cm_vector last) {
    x[0][g] = x[1][g], x[1][g] = x[2][g], x[2][g] = x[3][g], x[3][g] = last;
}

CM_INLINE void mix_batch_forwards(const struct cm_schedule *schedule, batch x) {
    for (int i = 0; i < MIXING_ROUNDS; i++) {
        cm_vector indices[GROUPS];
        make_indices(indices, x[0]);
        MIX(1, ^=, 0, 0);
        MIX(1, +=, 1, 1);
        MIX(2, +=, 0, 2);
        MIX(3, ^=, 1, 3);
        EACH_GROUP advance(x, g, CM_ROTL(x[0][g], 8));
        if (i % 4 == 0) EACH_GROUP x[3][g] += x[2][g];
        if (i % 4 == 1) EACH_GROUP x[3][g] += x[0][g];
    }
}

CM_INLINE void mix_batch_backwards(const struct cm_schedule *schedule, batch x) {
    for (int i = 0; i < MIXING_ROUNDS; i++) {
        cm_vector indices[GROUPS];
        if (i % 4 == 2) EACH_GROUP x[0][g] -= x[3][g];
        if (i % 4 == 3) EACH_GROUP x[0][g] -= x[1][g];
        make_indices(indices, x[0]);
        MIX(1, ^=, 1, 0);
        MIX(2, -=, 0, 3);
        MIX(3, -=, 1, 2);
        MIX(3, ^=, 0, 1);
        EACH_GROUP advance(x, g, CM_ROTR(x[0][g], 8));
    }
}

/* `added` is the word that takes the E function's first output: 1 in the first half of the rounds, then 3. */
CM_INLINE void keyed_round(const struct cm_schedule *schedule, batch x, int round, int added, int decrypting) {
    const uint32_t *subkey = schedule->portable.subkeys + 4 + 2 * round;
    cm_vector turned[GROUPS], sums[GROUPS], indices[GROUPS], entries[GROUPS];
    EACH_GROUP {
        turned[g] = decrypting ? CM_ROTR(x[0][g], 13) : CM_ROTL(x[0][g], 13);
        sums[g] = (decrypting ? turned[g] : x[0][g]) + subkey[0];
    }
    make_indices(indices, sums);
    look_up_nine(entries, schedule, indices);
    EACH_GROUP {
        cm_vector product = (decrypting ? x[0][g] : turned[g]) * subkey[1];
        cm_vector q = CM_ROTL(product, 5), r = CM_ROTL(product, 10);
        cm_vector m = cm_rotl_each(sums[g], q), l = cm_rotl_each(cm_xor3(q, r, entries[g]), r);
        x[4 - added][g] ^= r;
        if (decrypting) x[2][g] -= m, x[added][g] -= l;
        else x[2][g] += m, x[added][g] += l;
        advance(x, g, turned[g]);
    }
}

CM_INLINE void run_batch(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out, int decrypting) {
    const uint32_t *first = schedule->portable.subkeys, *last = first + SUBKEYS - 4;
    batch x;
    cm_vector words[4];
    EACH_GROUP {
        cm_load_blocks(words, in, g);
        CM_EACH(i, 4) x[decrypting ? 3 - i : i][g] = words[i] + (decrypting ? last : first)[i];
    }
    mix_batch_forwards(schedule, x);
    CM_EACH(half, 2) {
        for (int i = half * CORE_ROUNDS / 2; i < (half + 1) * CORE_ROUNDS / 2; i++)
            keyed_round(schedule, x, decrypting ? CORE_ROUNDS - 1 - i : i, half ? 3 : 1, decrypting);
    }
    mix_batch_backwards(schedule, x);
    EACH_GROUP {
        CM_EACH(i, 4) words[i] = x[decrypting ? 3 - i : i][g] - (decrypting ? first : last)[i];
        cm_store_blocks(out, g, words);
    }
}

#if CM_ENCRYPT
CM_BATCH void encrypt_batch(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    run_batch(schedule, in, out, 0);
}

CM_EXTEND_PORTABLE(encrypt, add_sbox)
CM_IN_BATCHES(encrypt, encrypt_batch)
#endif

#if CM_DECRYPT
CM_BATCH void decrypt_batch(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    run_batch(schedule, in, out, 1);
}

CM_EXTEND_PORTABLE(decrypt, add_sbox)
CM_IN_BATCHES(decrypt, decrypt_batch)
#endif
