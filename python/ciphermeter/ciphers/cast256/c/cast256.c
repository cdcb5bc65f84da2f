/* CAST-256 (Adams and Gilchrist, RFC 2612). */
#include "ciphermeter_words.h"
#include "sboxes.h"

#define QUADS (CM_ROUNDS / 4)

struct quad_keys {
    uint32_t masks[4];
    uint8_t rotations[4];
};

struct cm_schedule {
    struct quad_keys quads[QUADS];
};
CM_SCHEDULE_SIZE;

/* The round functions f1, f2 and f3, for `kind` 0, 1 and 2. */
CM_INLINE uint32_t f(int kind, uint32_t x, uint32_t mask, unsigned rotation) {
    x = cm_rotl32(kind == 0 ? mask + x : kind == 1 ? mask ^ x : mask - x, rotation);
    uint32_t a = CM_READ(sboxes[0][CM_BYTE(x, 3)]), b = CM_READ(sboxes[1][CM_BYTE(x, 2)]);
    uint32_t c = CM_READ(sboxes[2][CM_BYTE(x, 1)]), d = CM_READ(sboxes[3][CM_BYTE(x, 0)]);
    if (kind == 0) return (a ^ b) + cm_group32(d - c);
    if (kind == 1) return (cm_group32(a + c) - b) ^ d;
    return ((a + b) ^ c) - d;
}

/* Decryption is encryption with the quad-rounds' keys in reverse order. */
static void expand_key(struct quad_keys *quads, int step, const uint8_t *key) {
    uint32_t kappa[8], mask = 0x5a827999;
    unsigned rotation = 19;
    CM_UNROLL for (int i = 0; i < 8; i++) kappa[i] = i < CM_KEY_BITS / 32 ? cm_load_be32(key + 4 * i) : 0;
    for (int octave = 0; octave < 2 * QUADS; octave++) {
        CM_UNROLL_ROUNDS for (int j = 0; j < 8; j++) {
            kappa[(14 - j) & 7] ^= f(j % 3, kappa[7 - j], mask, rotation);
            mask += 0x6ed9eba1, rotation += 17;
        }
        if (octave % 2 == 0) continue;
        struct quad_keys *quad = quads + octave / 2 * step;
        CM_UNROLL for (int i = 0; i < 4; i++)
            quad->masks[i] = cm_group32(kappa[7 - 2 * i]), quad->rotations[i] = kappa[2 * i] & 31;
    }
}

static void run(const struct quad_keys *quad, const uint8_t *in, uint8_t *out) {
#define STEP(n, to, from) to ^= f(n % 3, from, quad->masks[n], quad->rotations[n])
    uint32_t a = cm_load_be32(in), b = cm_load_be32(in + 4), c = cm_load_be32(in + 8), d = cm_load_be32(in + 12);
    CM_UNROLL_ROUNDS for (int i = 0; i < QUADS / 2; i++, quad++)
        STEP(0, c, d), STEP(1, b, c), STEP(2, a, b), STEP(3, d, a);
    CM_UNROLL_ROUNDS for (int i = 0; i < QUADS / 2; i++, quad++)
        STEP(3, d, a), STEP(2, a, b), STEP(1, b, c), STEP(0, c, d);
    cm_store_be32(out, a), cm_store_be32(out + 4, b), cm_store_be32(out + 8, c), cm_store_be32(out + 12, d);
}

#if CM_ENCRYPT
void cm_setup_encrypt(struct cm_schedule *schedule, const uint8_t *key) { expand_key(schedule->quads, 1, key); }
void cm_encrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) { run(schedule->quads, in, out); }
#endif

#if CM_DECRYPT
void cm_setup_decrypt(struct cm_schedule *schedule, const uint8_t *key) {
    expand_key(schedule->quads + QUADS - 1, -1, key);
}

void cm_decrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) { run(schedule->quads, in, out); }
#endif
