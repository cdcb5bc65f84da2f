/* MAGENTA (Jacobson and Huber, "The MAGENTA Block Cipher Algorithm"). */
#include "ciphermeter_words.h"
#include "tables.h"

#define OWN_ROUNDS (CM_KEY_BITS == 256 ? 8 : 6)

/* There is no key schedule: the rounds take pieces of the key as it is. */
struct cm_schedule {
    uint8_t key[CM_KEY_BYTES];
};
CM_SCHEDULE_SIZE;

static void keep_key(uint8_t *restrict kept, const uint8_t *restrict key) {
    for (int i = 0; i < CM_KEY_BYTES; i++) kept[i] = key[i];
}

/* The pieces run 0 0 1 1 0 0, 0 1 2 2 1 0 or 0 1 2 3 3 2 1 0. */
CM_INLINE const uint8_t *piece(const struct cm_schedule *schedule, int round) {
    if (CM_ROUNDS > OWN_ROUNDS && 2 * round >= CM_ROUNDS) round = CM_ROUNDS - 1 - round;
    if (2 * round >= OWN_ROUNDS) round = OWN_ROUNDS - 1 - round;
    return schedule->key + 8 * (CM_KEY_BITS == 128 ? round / 2 : round);
}

/* Byte n of sixteen that are held as pairs. Each byte still lacks its last f, which the next look-up supplies. */
#define PENDING(pairs, n) ((n) % 2 ? pairs[(n) / 2] >> 8 : pairs[(n) / 2] & 0xff)

CM_INLINE void layer(unsigned *to, const unsigned *from) {
    CM_UNROLL for (unsigned j = 0; j < 8; j++)
        to[j] = CM_READ(following[0][PENDING(from, j)]) ^ CM_READ(following[1][PENDING(from, j + 8)]);
}

CM_INLINE void feistel(uint8_t *left, const uint8_t *right, const uint8_t *key) {
    unsigned x[8], y[8];
    CM_UNROLL_ROUNDS for (int pass = 0; pass < 3; pass++) {
        CM_UNROLL for (int j = 0; j < 8; j++) {
            uint8_t a = right[j], b = key[j];
            if (pass > 0) a ^= CM_READ(f[y[j] & 0xff]), b ^= CM_READ(f[y[j] >> 8]);
            x[j] = CM_READ(opening[0][a]) ^ CM_READ(opening[1][b]);
        }
        layer(y, x), layer(x, y), layer(y, x);
    }
    CM_UNROLL for (int j = 0; j < 8; j++) left[j] = (uint8_t)cm_group8(left[j] ^ CM_READ(f[y[j] & 0xff]));
}

/* Decryption is the same ladder, with the halves exchanged and the pieces in reverse order. */
static void run(const struct cm_schedule *schedule, int decrypting, const uint8_t *in, uint8_t *out) {
    uint8_t halves[2][8], *left = halves[decrypting], *right = halves[!decrypting];
    for (int j = 0; j < 8; j++) halves[0][j] = in[j], halves[1][j] = in[j + 8];
    for (int round = 0; round < CM_ROUNDS; round++) {
        uint8_t *changed = left;
        feistel(changed, right, piece(schedule, decrypting ? CM_ROUNDS - 1 - round : round));
        left = right, right = changed;
    }
    for (int j = 0; j < 8; j++) out[j] = halves[CM_ROUNDS % 2][j], out[j + 8] = halves[1 - CM_ROUNDS % 2][j];
}

#if CM_ENCRYPT
void cm_setup_encrypt(struct cm_schedule *schedule, const uint8_t *key) { keep_key(schedule->key, key); }
void cm_encrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) { run(schedule, 0, in, out); }
#endif

#if CM_DECRYPT
void cm_setup_decrypt(struct cm_schedule *schedule, const uint8_t *key) { keep_key(schedule->key, key); }
void cm_decrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) { run(schedule, 1, in, out); }
#endif
