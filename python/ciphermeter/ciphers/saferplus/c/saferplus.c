/* SAFER+ (Massey, Khachatrian and Kuregian). Buffers hold byte 1 last, as the designers' known-answer files do. */
#include "ciphermeter_words.h"
#include "tables.h"

#define REGISTER_BYTES (CM_KEY_BYTES + 1)
/* Positions 0, 3, 4, 7 ... XOR their first subkey and go through the exponential; the others add and take logarithms. */
#define XOR_FIRST(j) ((((j) + 1) & 2) == 0)
/* The "Armenian shuffle" brings the byte at ORIGIN(j) to position j. Read the digits from the right. */
#define ORIGIN(j) (int)(((j) < 8 ? UINT32_C(0x5612fcb8) : UINT32_C(0x3470de9a)) >> 4 * ((j) & 7) & 15)
#define EACH_PAIR(X) X(0, 1) X(2, 3) X(4, 5) X(6, 7) X(8, 9) X(10, 11) X(12, 13) X(14, 15)

typedef cm_fast8 lane; /* only the low byte counts */

struct cm_schedule {
    uint8_t subkeys[2 * CM_ROUNDS + 1][16];
};
CM_SCHEDULE_SIZE;

static void expand_key(uint8_t (*restrict subkeys)[16], const uint8_t *restrict key) {
    uint8_t ring[REGISTER_BYTES + 15], parity = 0; /* with its start repeated, so that no window wraps */
    CM_UNROLL_ROUNDS for (int j = 0; j < CM_KEY_BYTES; j++) parity ^= ring[j] = key[CM_KEY_BYTES - 1 - j];
    ring[CM_KEY_BYTES] = parity;
    for (int j = 0; j < 15; j++) ring[REGISTER_BYTES + j] = ring[j];
    for (int j = 0; j < 16; j++) subkeys[0][j] = ring[j];
    CM_UNROLL_ROUNDS for (unsigned i = 1; i <= 2 * CM_ROUNDS; i++) {
        const uint8_t *window = ring + i % REGISTER_BYTES;
        for (int j = 0; j < 16; j++) subkeys[i][j] = (uint8_t)(cm_rotl8(window[j], 3 * i) + CM_READ(biases[i - 1][j]));
    }
}

#if CM_ENCRYPT
/* A layer of pseudo-Hadamard transforms, after a shuffle unless it is the first. */
CM_INLINE void mix(lane *to, const lane *from, int shuffled) {
#define PHT(a, b) \
    to[b] = cm_group8(from[shuffled ? ORIGIN(a) : a] + from[shuffled ? ORIGIN(b) : b]), \
    to[a] = cm_group8(from[shuffled ? ORIGIN(a) : a] + to[b]);
    EACH_PAIR(PHT)
}

void cm_setup_encrypt(struct cm_schedule *schedule, const uint8_t *key) { expand_key(schedule->subkeys, key); }

void cm_encrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    const uint8_t(*k)[16] = schedule->subkeys;
    lane x[16], y[16];
    CM_UNROLL for (int j = 0; j < 16; j++) x[j] = in[15 - j];
    for (int round = 0; round < CM_ROUNDS; round++, k += 2) {
        CM_UNROLL for (int j = 0; j < 16; j++) {
            if (XOR_FIRST(j)) x[j] = (lane)(CM_READ(exponential[(uint8_t)(x[j] ^ k[0][j])]) + k[1][j]);
            else x[j] = CM_READ(logarithm[(uint8_t)(x[j] + k[0][j])]) ^ k[1][j];
        }
        mix(y, x, 0), mix(x, y, 1), mix(y, x, 1), mix(x, y, 1);
    }
    CM_UNROLL for (int j = 0; j < 16; j++)
        out[15 - j] = (uint8_t)cm_group8(XOR_FIRST(j) ? x[j] ^ k[0][j] : x[j] + k[0][j]);
}
#endif

#if CM_DECRYPT
CM_INLINE void unmix(lane *to, const lane *from, int shuffled) {
#define INVERSE_PHT(a, b) \
    to[shuffled ? ORIGIN(a) : a] = cm_group8(from[a] - from[b]), \
    to[shuffled ? ORIGIN(b) : b] = cm_group8(from[b] - to[shuffled ? ORIGIN(a) : a]);
    EACH_PAIR(INVERSE_PHT)
}

void cm_setup_decrypt(struct cm_schedule *schedule, const uint8_t *key) { expand_key(schedule->subkeys, key); }

void cm_decrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    const uint8_t(*k)[16] = schedule->subkeys + 2 * CM_ROUNDS;
    lane x[16], y[16];
    CM_UNROLL for (int j = 0; j < 16; j++) x[j] = (lane)(XOR_FIRST(j) ? in[15 - j] ^ k[0][j] : in[15 - j] - k[0][j]);
    for (int round = 0; round < CM_ROUNDS; round++) {
        k -= 2;
        unmix(y, x, 1), unmix(x, y, 1), unmix(y, x, 1), unmix(x, y, 0);
        CM_UNROLL for (int j = 0; j < 16; j++) {
            if (XOR_FIRST(j)) x[j] = CM_READ(logarithm[(uint8_t)(x[j] - k[1][j])]) ^ k[0][j];
            else x[j] = (lane)(CM_READ(exponential[(uint8_t)(x[j] ^ k[1][j])]) - k[0][j]);
        }
    }
    CM_UNROLL for (int j = 0; j < 16; j++) out[15 - j] = (uint8_t)cm_group8(x[j]);
}
#endif
