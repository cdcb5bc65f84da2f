/* Crypton (Lim) as submitted or, with VERSION_1, as revised in 1999. A row is a word with column 0 in its low byte. */
#include "ciphermeter_words.h"

#ifndef VERSION_1
#define VERSION_1 0
#endif
#ifndef SMALL
#define SMALL 0
#endif
#include "tables.h"

/* Odd and even rounds differ in an offset, here called their type, into the S-boxes and the masks. */
#define EVEN (VERSION_1 ? 2 : 1)
#define TYPE(round) ((round) & 1 ? 0 : EVEN)
#define KEY_WORD(n) (4 * (n) < CM_KEY_BYTES ? cm_load_le32(key + 4 * (n)) : 0)

struct cm_schedule {
    uint32_t subkeys[CM_ROUNDS + 1][4];
};
CM_SCHEDULE_SIZE;

/* Removes the first column that is left in a row. The functions that use it must be called for j = 0 to 3 in turn. */
CM_INLINE uint8_t take_byte(uint32_t *row) {
    uint8_t byte = CM_BYTE(*row, 0);
    *row >>= 8;
    return byte;
}

/* Row j after substitution and transposition: gamma, then tau. */
CM_INLINE uint32_t substituted_column(uint32_t x[4], unsigned j, unsigned type) {
#define SUBSTITUTED(k) ((uint32_t)CM_READ(sbox[(k + j + type) % BOXES][take_byte(x + k)]) << 8 * k)
    return cm_group32(SUBSTITUTED(0) | SUBSTITUTED(1)) | cm_group32(SUBSTITUTED(2) | SUBSTITUTED(3));
}

/* The bit mixing within one row, phi. `offset` is the row's number plus the type. */
CM_INLINE uint32_t mix_row(uint32_t row, unsigned offset) {
#define DIAGONAL(d) CM_READ(alternating_masks[(offset + d) % 4])
    uint32_t swapped = cm_rotl32(row, 16);
    return (row & DIAGONAL(0)) ^ (swapped & DIAGONAL(2)) ^ cm_rotr32((row & DIAGONAL(3)) ^ (swapped & DIAGONAL(1)), 8);
}

/* Row j after a round. */
CM_INLINE uint32_t round_row(uint32_t x[4], unsigned j, unsigned type, uint32_t subkey) {
#if SMALL
    return mix_row(substituted_column(x, j, type), j + type) ^ subkey;
#else
#define MASKED(k) CM_READ(masked[(k + j + type) % 4][take_byte(x + k)])
    return cm_group32(cm_group32(subkey ^ MASKED(0)) ^ MASKED(1)) ^ cm_group32(MASKED(2) ^ MASKED(3));
#endif
}

#if VERSION_1
/* Every other byte of two words. */
CM_INLINE uint32_t alternate_bytes(uint32_t low, uint32_t high) {
    low &= 0x00ff00ff, high &= 0x00ff00ff;
    return ((low | low >> 8) & 0xffff) | (high | high >> 8) << 16;
}

CM_INLINE void scramble(uint32_t out[4], const uint8_t *key, unsigned half) {
    uint32_t x[4];
    CM_UNROLL for (int i = 0; i < 4; i++)
        x[i] = alternate_bytes(KEY_WORD(2 * i) >> 8 * half, KEY_WORD(2 * i + 1) >> 8 * half);
    CM_UNROLL for (unsigned j = 0; j < 4; j++) out[j] = round_row(x, j, half * EVEN, 0);
}

CM_INLINE uint32_t rotate_each_byte(uint32_t row, unsigned count) {
    uint32_t wrapped = UINT32_C(0x01010101) * ((1u << count) - 1);
    return (row << count & ~wrapped) | (row >> (8 - count) & wrapped);
}

CM_INLINE uint32_t subkey_constant(unsigned n, unsigned row) {
    return (UINT32_C(0xa54ff53a) + n * UINT32_C(0x3c6ef372)) ^ cm_rotl32(0xacacacac, row);
}

/* From the rows behind subkey n to those behind subkey n + 2. */
CM_INLINE void advance(uint32_t e[4], unsigned n) {
    uint32_t a = e[0], b = e[1], c = e[2], d = e[3];
    if (n % 2) {
        e[0] = rotate_each_byte(d, 2), e[1] = rotate_each_byte(a, 2), e[2] = cm_rotl32(b, 8), e[3] = cm_rotl32(c, 16);
    } else {
        e[0] = cm_rotl32(b, 24), e[1] = cm_rotl32(c, 16), e[2] = rotate_each_byte(d, 6), e[3] = rotate_each_byte(a, 6);
    }
}
#else
static const uint32_t square_roots[2][4] CM_TABLE = {
    {0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f},
    {0x9b05688c, 0x1f83d9ab, 0x5be0cd19, 0xcbbb9d5d},
};

CM_INLINE void scramble(uint32_t out[4], const uint8_t *key, unsigned half) {
    uint32_t x[4];
    CM_UNROLL for (unsigned i = 0; i < 4; i++) {
        x[i] = CM_READ(square_roots[half][i]);
        CM_UNROLL for (unsigned k = 0; k < 4; k++) x[i] ^= KEY_WORD(2 * k + half) & CM_READ(row_masks[(i + k + half) % 4]);
    }
    CM_UNROLL for (unsigned j = 0; j < 4; j++) out[j] = substituted_column(x, j, half);
}

#define subkey_constant(n, row) 0

/* From subkey n to subkey n + 2. */
CM_INLINE void advance(uint32_t e[4], unsigned n) {
    unsigned turned = (n + 1) / 2 % 2;
    uint32_t constant = UINT32_C(0x01010101) << n / 2 % 8;
    e[turned] = cm_rotl32(e[turned], 8 + 8 * (n % 3));
    e[turned + 2] = cm_rotl32(e[turned + 2], 8 + 8 * ((n + 1) % 3));
    e[1 - turned] ^= constant, e[3 - turned] ^= constant;
}
#endif

/* The last round has no mixing, so its subkey is mixed instead. To decrypt, all but the first are, in reverse order. */
CM_INLINE void expand_key(struct cm_schedule *schedule, const uint8_t *key, int decrypting) {
    uint32_t e[2][4], sums[2];
    CM_UNROLL for (unsigned half = 0; half < 2; half++) {
        scramble(e[half], key, half);
        sums[half] = e[half][0] ^ e[half][1] ^ e[half][2] ^ e[half][3];
    }
    CM_UNROLL for (int i = 0; i < 4; i++) e[0][i] ^= sums[1], e[1][i] ^= sums[0];
    CM_UNROLL_ROUNDS for (unsigned n = 0; n <= CM_ROUNDS; n++) {
        CM_UNROLL for (unsigned i = 0; i < 4; i++) {
            uint32_t row = e[n % 2][i] ^ subkey_constant(n, i);
            if (decrypting ? n > 0 : n == CM_ROUNDS) row = mix_row(row, i + TYPE(n));
            schedule->subkeys[decrypting ? CM_ROUNDS - n : n][i] = cm_group32(row);
        }
        advance(e[n % 2], n);
    }
}

CM_INLINE void run_round(uint32_t x[4], const uint32_t *subkey, unsigned type) {
    uint32_t next[4];
    CM_UNROLL for (unsigned j = 0; j < 4; j++) next[j] = round_row(x, j, type, subkey[j]);
    CM_UNROLL for (unsigned j = 0; j < 4; j++) x[j] = next[j];
}

/* `phase` is 1 if the first round is of the even type. */
CM_INLINE void run(const struct cm_schedule *schedule, unsigned phase, const uint8_t *in, uint8_t *out) {
    const uint32_t(*subkeys)[4] = schedule->subkeys;
    uint32_t x[4];
    CM_UNROLL for (int i = 0; i < 4; i++) x[i] = cm_load_le32(in + 4 * i) ^ subkeys[0][i];
    CM_UNROLL_ROUNDS for (int round = 1; round < CM_ROUNDS; round += 2) {
        run_round(x, subkeys[round], TYPE(1 + phase));
        if (round + 1 < CM_ROUNDS) run_round(x, subkeys[round + 1], TYPE(phase));
    }
    CM_UNROLL for (unsigned j = 0; j < 4; j++)
        cm_store_le32(out + 4 * j, substituted_column(x, j, TYPE(CM_ROUNDS + phase)) ^ subkeys[CM_ROUNDS][j]);
}

#if CM_ENCRYPT
void cm_setup_encrypt(struct cm_schedule *schedule, const uint8_t *key) { expand_key(schedule, key, 0); }
void cm_encrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) { run(schedule, 0, in, out); }
#endif

#if CM_DECRYPT
void cm_setup_decrypt(struct cm_schedule *schedule, const uint8_t *key) { expand_key(schedule, key, 1); }

void cm_decrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    run(schedule, CM_ROUNDS % 2, in, out);
}
#endif
