/* Twofish (Schneier et al., "Twofish: A 128-Bit Block Cipher"), with full keying or, if SMALL, zero keying. */
#include "ciphermeter_words.h"

#ifndef SMALL
#define SMALL 0
#endif
#include "tables.h"

#define STAGES (CM_KEY_BITS / 64)
#define SUBKEYS (2 * CM_ROUNDS + 8)

struct cm_schedule {
    uint32_t subkeys[SUBKEYS];
#if SMALL
    uint8_t box_key[4 * STAGES];
#else
    uint32_t boxes[4][256];
#endif
};
CM_SCHEDULE_SIZE;

/* Byte j's way through h, up to its last permutation. Stage n takes key[n * stride + j]. */
CM_INLINE cm_fast8 keyed_stages(size_t x, int j, const uint8_t *key, int stride) {
#define STAGE(permutation, n) x = cm_group8(CM_READ(q[permutation][x])) ^ key[n * stride + j]
    if (STAGES > 3) STAGE(j == 0 || j == 3, 3);
    if (STAGES > 2) STAGE(j < 2, 2);
    STAGE(j & 1, 1);
    STAGE(j >> 1, 0);
    return (cm_fast8)x;
}

#if SMALL
static uint32_t h(uint32_t x, const uint8_t *key, int stride) {
#define LANE(j) CM_READ(q[~j & 1][keyed_stages(CM_BYTE(x, j), j, key, stride)])
    uint8_t a = LANE(0), b = LANE(1), c = LANE(2), d = LANE(3), sum = a ^ b ^ c ^ d, product[4];
    /* Row by row: the bytes whose coefficient has 1/x, and those whose coefficient has 1/x^2. */
    uint8_t once[4] = {b, b ^ c, a ^ d, a ^ c}, twice[4] = {sum ^ a, sum ^ d, sum ^ c, sum ^ b};
    CM_UNROLL for (int row = 0; row < 4; row++) {
        uint8_t inner = (uint8_t)(once[row] ^ OVER_X(twice[row]));
        product[row] = (uint8_t)(sum ^ OVER_X(inner));
    }
    return cm_load_le32(product);
}

#define G(x) h(x, schedule->box_key, 4)
#define G_ROTATED(x) G(cm_rotl32(x, 8))
#else
CM_INLINE uint32_t h(uint32_t x, const uint8_t *key, int stride) {
#define LANE(j) CM_READ(mds[j][keyed_stages(CM_BYTE(x, j), j, key, stride)])
    return LANE(0) ^ LANE(1) ^ LANE(2) ^ LANE(3);
}

/* g of a word that is first rotated left by `turn` bytes. */
CM_INLINE uint32_t g(const struct cm_schedule *schedule, uint32_t x, int turn) {
#define BOX(n) schedule->boxes[(n + turn) % 4][CM_BYTE(x, n)]
    return cm_group32(BOX(0) ^ BOX(3)) ^ cm_group32(BOX(1) ^ BOX(2));
}

#define G(x) g(schedule, x, 0)
#define G_ROTATED(x) g(schedule, x, 1)
#endif

/* The product of eight key bytes with the RS matrix: their remainder by the code's generator polynomial. */
CM_INLINE uint32_t reed_solomon(const uint8_t *key) {
    uint32_t remainder = cm_load_le32(key + 4);
    CM_UNROLL_ROUNDS for (int i = 0; i < 8; i++) {
        uint32_t top = remainder >> 24;
        uint32_t doubled = top << 1 ^ (-(top >> 7) & 0x14d), outer = doubled ^ top >> 1 ^ (-(top & 1) & 0xa6);
        remainder = remainder << 8 ^ outer << 24 ^ doubled << 16 ^ outer << 8 ^ top;
        if (i == 3) remainder ^= cm_load_le32(key);
    }
    return remainder;
}

static void expand_key(struct cm_schedule *schedule, const uint8_t *key) {
#if SMALL
    uint8_t *box_key = schedule->box_key;
#else
    uint8_t box_key[4 * STAGES];
#endif
    for (int i = 0; i < STAGES; i++) cm_store_le32(box_key + 4 * (STAGES - 1 - i), reed_solomon(key + 8 * i));
    uint32_t counter = 0;
    for (int i = 0; i < SUBKEYS; i += 2, counter += 0x02020202) {
        uint32_t a = h(counter, key, 8), b = cm_rotl32(h(counter + 0x01010101, key + 4, 8), 8);
        schedule->subkeys[i] = a + b;
        schedule->subkeys[i + 1] = cm_rotl32(a + 2 * b, 9);
    }
#if !SMALL
    CM_UNROLL for (int j = 0; j < 4; j++) {
        for (size_t base = 0; base < 256; base += 8) {
            CM_UNROLL_ROUNDS for (size_t x = 0; x < 8; x++) {
                cm_fast8 y = keyed_stages(base + x, j, box_key, 4);
                schedule->boxes[j][base + x] = cm_group32(CM_READ(mds[j][y]));
            }
        }
    }
#endif
}

#if CM_ENCRYPT
void cm_setup_encrypt(struct cm_schedule *schedule, const uint8_t *key) { expand_key(schedule, key); }

void cm_encrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    const uint32_t *k = schedule->subkeys;
    uint32_t a = cm_load_le32(in) ^ k[0], b = cm_load_le32(in + 4) ^ k[1];
    uint32_t c = cm_load_le32(in + 8) ^ k[2], d = cm_load_le32(in + 12) ^ k[3];
    CM_UNROLL_ROUNDS for (int i = 8; i < SUBKEYS; i += 2) {
        uint32_t u = G(a), v = G_ROTATED(b);
        uint32_t new_a = cm_rotr32(c ^ (u + v + k[i]), 1), new_b = cm_rotl32(d, 1) ^ (u + 2 * v + k[i + 1]);
        c = a, d = b, a = new_a, b = new_b;
    }
    cm_store_le32(out, c ^ k[4]), cm_store_le32(out + 4, d ^ k[5]);
    cm_store_le32(out + 8, a ^ k[6]), cm_store_le32(out + 12, b ^ k[7]);
}
#endif

#if CM_DECRYPT
void cm_setup_decrypt(struct cm_schedule *schedule, const uint8_t *key) { expand_key(schedule, key); }

void cm_decrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    const uint32_t *k = schedule->subkeys;
    uint32_t c = cm_load_le32(in) ^ k[4], d = cm_load_le32(in + 4) ^ k[5];
    uint32_t a = cm_load_le32(in + 8) ^ k[6], b = cm_load_le32(in + 12) ^ k[7];
    CM_UNROLL_ROUNDS for (int i = SUBKEYS - 2; i >= 8; i -= 2) {
        uint32_t u = G(c), v = G_ROTATED(d);
        uint32_t old_c = cm_rotl32(a, 1) ^ (u + v + k[i]), old_d = cm_rotr32(b ^ (u + 2 * v + k[i + 1]), 1);
        a = c, b = d, c = old_c, d = old_d;
    }
    cm_store_le32(out, a ^ k[0]), cm_store_le32(out + 4, b ^ k[1]);
    cm_store_le32(out + 8, c ^ k[2]), cm_store_le32(out + 12, d ^ k[3]);
}
#endif
