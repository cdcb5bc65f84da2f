/* MISTY1 (Matsui, "New Block Encryption Algorithm MISTY"; RFC 2994). Every `unsigned` here holds 16 bits. */
#include "ciphermeter_words.h"
#include "tables.h"

#define K(i) schedule->key[(unsigned)(i) % 8]
#define J(i) schedule->derived[(unsigned)(i) % 8]

struct cm_schedule {
    unsigned key[8], derived[8];
};
CM_SCHEDULE_SIZE;

struct half {
    unsigned high, low;
};

/* FI(x, key) XOR `added`, which joins early because the last look-up is the slowest term. */
CM_INLINE unsigned fi(unsigned x, unsigned key, unsigned added) {
    unsigned t = (unsigned)cm_group32(CM_READ(from_seven[x & 127]) ^ key) ^ CM_READ(from_nine[x >> 7]);
    return (unsigned)cm_group32((t & 0xfe00) ^ t >> 9 ^ added) ^ CM_READ(s9[t & 511]);
}

CM_INLINE void add_fo(const struct cm_schedule *schedule, int round, struct half *to, const struct half *from) {
    unsigned c = fi(from->high ^ K(round), J(round + 5), from->low);
    unsigned d = fi(from->low ^ K(round + 2), J(round + 1), c);
    to->high ^= d ^ K(round + 4);
    to->low = fi(c ^ K(round + 7), J(round + 3), to->low ^ d);
}

static void expand_key(struct cm_schedule *schedule, const uint8_t *key) {
    CM_UNROLL_ROUNDS for (int i = 0; i < 8; i++)
        K(i) = (unsigned)cm_group32((unsigned)key[2 * i] << 8 | key[2 * i + 1]);
    CM_UNROLL_ROUNDS for (int i = 0; i < 8; i++) J(i) = fi(K(i), K(i + 1), 0);
}

CM_INLINE void load(struct half *half, const uint8_t *bytes) {
    uint32_t word = cm_load_be32(bytes);
    half->high = (unsigned)(word >> 16), half->low = (unsigned)(word & 0xffff);
}

CM_INLINE void store(uint8_t *bytes, const struct half *half) {
    cm_store_be32(bytes, (uint32_t)half->high << 16 | half->low);
}

#if CM_ENCRYPT
CM_INLINE void fl_layer(const struct cm_schedule *schedule, int layer, struct half *left, struct half *right) {
    left->low ^= left->high & K(layer), left->high ^= left->low | J(layer + 6);
    right->low ^= right->high & J(layer + 2), right->high ^= right->low | K(layer + 4);
}

void cm_setup_encrypt(struct cm_schedule *schedule, const uint8_t *key) { expand_key(schedule, key); }

void cm_encrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    struct half left, right;
    load(&left, in), load(&right, in + 4);
    CM_UNROLL_ROUNDS for (int layer = 0; layer < CM_ROUNDS / 2; layer++) {
        fl_layer(schedule, layer, &left, &right);
        add_fo(schedule, 2 * layer, &right, &left);
        add_fo(schedule, 2 * layer + 1, &left, &right);
    }
    fl_layer(schedule, CM_ROUNDS / 2, &left, &right);
    store(out, &right), store(out + 4, &left);
}
#endif

#if CM_DECRYPT
CM_INLINE void undo_fl_layer(const struct cm_schedule *schedule, int layer, struct half *left, struct half *right) {
    left->high ^= left->low | J(layer + 6), left->low ^= left->high & K(layer);
    right->high ^= right->low | K(layer + 4), right->low ^= right->high & J(layer + 2);
}

void cm_setup_decrypt(struct cm_schedule *schedule, const uint8_t *key) { expand_key(schedule, key); }

void cm_decrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    struct half left, right;
    load(&right, in), load(&left, in + 4);
    undo_fl_layer(schedule, CM_ROUNDS / 2, &left, &right);
    CM_UNROLL_ROUNDS for (int layer = CM_ROUNDS / 2 - 1; layer >= 0; layer--) {
        add_fo(schedule, 2 * layer + 1, &left, &right);
        add_fo(schedule, 2 * layer, &right, &left);
        undo_fl_layer(schedule, layer, &left, &right);
    }
    store(out, &left), store(out + 4, &right);
}
#endif
