/* E2 (NTT, "Specification of E2 - a 128-bit Block Cipher"). A half is a word with its first byte at the top. */
#include "ciphermeter_words.h"

#ifndef SMALL
#define SMALL 0
#endif
#include "tables.h"

#define HIGH(half) ((uint32_t)((half) >> 32))
#define LOW(half) ((uint32_t)(half))
#define JOIN(high, low) ((uint64_t)(high) << 32 | (low))

/* Twelve for the rounds, then the input stage's mask and multipliers, and the output stage's divisors and mask. */
enum { INPUT_MASK = 12, INPUT_FACTORS, OUTPUT_FACTORS, OUTPUT_MASK, SUBKEYS };

struct cm_schedule {
    uint64_t subkeys[SUBKEYS][2];
};
CM_SCHEDULE_SIZE;

#define S(half, n) ((uint32_t)CM_READ(sbox[CM_BYTE((n) < 4 ? LOW(half) : HIGH(half), (n) % 4)]))

/* Four bytes of a half through the S-box, the first named going to the top. */
#define SUBSTITUTE(half, a, b, c, d) \
    (cm_group32(S(half, a) << 24 | S(half, b) << 16) | cm_group32(S(half, c) << 8 | S(half, d)))

/* The S-boxes, then the mixing layer, then an XOR with `added`. */
#if SMALL
static uint64_t substitute_and_mix(uint64_t half, uint64_t added) {
    uint32_t a = SUBSTITUTE(half, 7, 6, 5, 4), b = SUBSTITUTE(half, 3, 2, 1, 0);
    b ^= a;
    a ^= cm_rotl32(b, 16);
    b ^= cm_rotl32(a, 24);
    return JOIN(a ^ b, b) ^ added;
}
#else
CM_INLINE uint64_t substitute_and_mix(uint64_t half, uint64_t added) {
#define MIXED(n) CM_READ(mixed[7 - n][CM_BYTE(half, n)])
#define PAIR(m, n) cm_group64(MIXED(m) ^ MIXED(n))
    return cm_group64(cm_group64(PAIR(0, 7) ^ added) ^ PAIR(1, 2)) ^ cm_group64(PAIR(3, 4) ^ PAIR(5, 6));
}
#endif

/* `keyed` is the right half after the XOR with the subkey's first half. */
CM_INLINE uint64_t feistel(uint64_t left, uint64_t keyed, uint64_t second_key) {
    uint64_t t = substitute_and_mix(keyed, second_key);
#if CM_WIDE_CPU
#define PLACED(n) ((uint64_t)S(t, n) << 8 * ((n + 1) % 8))
#define TWO_PLACED(m, n) cm_group64(PLACED(m) | PLACED(n))
    return cm_group64(cm_group64(cm_group64(left ^ PLACED(7)) ^ PLACED(0)) ^ TWO_PLACED(1, 2)) ^
           cm_group64(TWO_PLACED(3, 4) | TWO_PLACED(5, 6));
#else
    return left ^ JOIN(SUBSTITUTE(t, 6, 5, 4, 3), SUBSTITUTE(t, 2, 1, 0, 7));
#endif
}

/* Newton's iteration doubles the number of right bits, from five. */
CM_INLINE uint32_t inverse(uint32_t odd) {
    uint32_t y = 3 * odd ^ 2;
    CM_UNROLL_ROUNDS for (int i = 0; i < 3; i++) y *= 2 - odd * y;
    return y;
}

/* Transposes the 8 x 8 bytes that are word `column` of every other subkey, starting at `rows`. */
static void transpose(uint64_t (*rows)[2], int column) {
#if CM_WIDE_CPU
    uint64_t x[8], mask = 0xffffffff;
    CM_UNROLL_ROUNDS for (int i = 0; i < 8; i++) x[i] = rows[2 * i][column];
    CM_UNROLL_ROUNDS for (int level = 0; level < 3; level++) {
        int span = 4 >> level;
        CM_UNROLL_ROUNDS for (int i = 0; i < 8; i++)
            if (!(i & span)) CM_EXCHANGE_BITS(uint64_t, x[i + span], x[i], 8 * span, mask);
        mask ^= mask << 4 * span;
    }
    CM_UNROLL_ROUNDS for (int i = 0; i < 8; i++) rows[2 * i][column] = cm_group64(x[i]);
#else
#define ROW(i) ((uint8_t *)&rows[2 * (i)][column])
    for (uint8_t i = 0; i < 8; i++) cm_store_be64(ROW(i), rows[2 * i][column]);
    for (uint8_t i = 0; i < 8; i++) {
        for (uint8_t j = i + 1; j < 8; j++) {
            uint8_t byte = ROW(i)[j];
            ROW(i)[j] = ROW(j)[i], ROW(j)[i] = byte;
        }
        rows[2 * i][column] = cm_load_be64(ROW(i));
    }
#endif
}

/* `divisors` names the subkey whose words this direction divides by. */
static void expand_key(uint64_t (*subkeys)[2], const uint8_t *key, int divisors) {
    uint64_t y[4] = {0, 0, UINT64_C(0x582ed33084499eb8), UINT64_C(0xeccf57092e5000d8)};
    uint64_t u = UINT64_C(0x0123456789abcdef);
    for (int i = 0; i < CM_KEY_BITS / 64; i++) y[i] = cm_load_be64(key + 8 * i);
    for (int n = -4; n < 32; n++) {
        y[n & 3] = substitute_and_mix(y[n & 3], 0);
        u = substitute_and_mix(u, y[n & 3]);
        if (n >= 0) subkeys[n & 15][n >> 4] = u;
    }
    for (int i = 0; i < 4; i++) transpose(subkeys + i / 2, i % 2);
    CM_UNROLL_ROUNDS for (int i = 0; i < 2; i++) {
        subkeys[INPUT_FACTORS][i] |= JOIN(1, 1), subkeys[OUTPUT_FACTORS][i] |= JOIN(1, 1);
        subkeys[divisors][i] = JOIN(inverse(HIGH(subkeys[divisors][i])), inverse(LOW(subkeys[divisors][i])));
    }
}

/* The byte shuffle: byte j of word i comes from word i + j * step. */
CM_INLINE uint32_t shuffled(const uint32_t x[4], unsigned i, unsigned step) {
    return cm_group32((x[i] & 0xff000000) | (x[(i + step) % 4] & 0xff0000)) |
           cm_group32((x[(i + 2 * step) % 4] & 0xff00) | (x[(i + 3 * step) % 4] & 0xff));
}

CM_INLINE void run(const struct cm_schedule *schedule, int decrypting, const uint8_t *in, uint8_t *out) {
#define WORD(subkey, i) ((i) % 2 ? LOW(schedule->subkeys[subkey][(i) / 2]) : HIGH(schedule->subkeys[subkey][(i) / 2]))
    uint32_t x[4];
    CM_UNROLL for (int i = 0; i < 4; i++)
        x[i] = (cm_load_be32(in + 4 * i) ^ WORD(decrypting ? OUTPUT_MASK : INPUT_MASK, i)) *
               WORD(decrypting ? OUTPUT_FACTORS : INPUT_FACTORS, i);
    uint64_t left = JOIN(shuffled(x, 0, 1), shuffled(x, 1, 1)), right = JOIN(shuffled(x, 2, 1), shuffled(x, 3, 1));
#define ROUND_KEY(round) schedule->subkeys[decrypting ? CM_ROUNDS - 1 - (round) : round]
    uint64_t keyed = right ^ ROUND_KEY(0)[0];
    CM_UNROLL_ROUNDS for (int round = 0; round < CM_ROUNDS; round++) {
        /* The next round's first XOR is done while this round's look-ups are under way. */
        uint64_t ahead = round + 1 < CM_ROUNDS ? ROUND_KEY(round + 1)[0] : 0;
        keyed = cm_group64(feistel(cm_group64(left ^ ahead), keyed, ROUND_KEY(round)[1]));
        left = right, right = keyed ^ ahead;
    }
    x[0] = HIGH(right), x[1] = LOW(right), x[2] = HIGH(left), x[3] = LOW(left);
    CM_UNROLL for (unsigned i = 0; i < 4; i++)
        cm_store_be32(out + 4 * i, shuffled(x, i, 3) * WORD(decrypting ? INPUT_FACTORS : OUTPUT_FACTORS, i) ^
                                       WORD(decrypting ? INPUT_MASK : OUTPUT_MASK, i));
}

#if CM_ENCRYPT
void cm_setup_encrypt(struct cm_schedule *schedule, const uint8_t *key) {
    expand_key(schedule->subkeys, key, OUTPUT_FACTORS);
}

void cm_encrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) { run(schedule, 0, in, out); }
#endif

#if CM_DECRYPT
void cm_setup_decrypt(struct cm_schedule *schedule, const uint8_t *key) {
    expand_key(schedule->subkeys, key, INPUT_FACTORS);
}

void cm_decrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) { run(schedule, 1, in, out); }
#endif
