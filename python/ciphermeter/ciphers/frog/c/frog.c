/* FROG (Georgoudis, Leroux and Chaves). Buffers hold the designers' byte 0 last, as their known-answer files do. */
#include "ciphermeter_words.h"

#define SEED_BYTES 251

/* From RAND's table of random digits. */
static const uint8_t seed[SEED_BYTES] CM_TABLE = {
    0x71, 0x15, 0xe8, 0x12, 0x71, 0x5c, 0x3f, 0x9d, 0x7c, 0xc1, 0xa6, 0xc5, 0x7e, 0x38, 0xe5, 0xe5,
    0x9c, 0xa2, 0x36, 0x11, 0xe6, 0x59, 0xbd, 0x57, 0xa9, 0x00, 0x51, 0xcc, 0x08, 0x46, 0xcb, 0xe1,
    0xa0, 0x3b, 0xa7, 0xbd, 0x64, 0x9d, 0x54, 0x0b, 0x07, 0x82, 0x1d, 0x33, 0x20, 0x2d, 0x87, 0xed,
    0x8b, 0x21, 0x11, 0xdd, 0x18, 0x32, 0x59, 0x4a, 0x15, 0xcd, 0xbf, 0xf2, 0x54, 0x35, 0x03, 0xe6,
    0xe7, 0x76, 0x0f, 0x0f, 0x6b, 0x04, 0x15, 0x22, 0x03, 0x9c, 0x39, 0x42, 0x5d, 0xff, 0xbf, 0x03,
    0x55, 0x87, 0xcd, 0xc8, 0xb9, 0xcc, 0x34, 0x25, 0x23, 0x18, 0x44, 0xb9, 0xc9, 0x0a, 0xe0, 0xea,
    0x07, 0x78, 0xc9, 0x73, 0xd8, 0x67, 0x39, 0xff, 0x5d, 0x6e, 0x2a, 0xf9, 0x44, 0x0e, 0x1d, 0x37,
    0x80, 0x54, 0x25, 0x98, 0xdd, 0x89, 0x27, 0x0b, 0xfc, 0x32, 0x90, 0x23, 0xb2, 0xbe, 0x2b, 0xa2,
    0x67, 0xf9, 0x6d, 0x08, 0xeb, 0x21, 0x9e, 0x6f, 0xfc, 0xcd, 0xa9, 0x36, 0x0a, 0x14, 0xdd, 0xc9,
    0xb2, 0xe0, 0x59, 0xb8, 0xb6, 0x41, 0xc9, 0x0a, 0x3c, 0x06, 0xbf, 0xae, 0x4f, 0x62, 0x1a, 0xa0,
    0xfc, 0x33, 0x3f, 0x4f, 0x06, 0x66, 0x7b, 0xad, 0x31, 0x03, 0x6e, 0xe9, 0x5a, 0x9e, 0xe4, 0xd2,
    0xd1, 0xed, 0x1e, 0x5f, 0x1c, 0xb3, 0xcc, 0xdc, 0x48, 0xa3, 0x4d, 0xa6, 0xc0, 0x62, 0xa5, 0x19,
    0x91, 0xa2, 0x5b, 0xd4, 0x29, 0xe6, 0x6e, 0x06, 0x6b, 0xbb, 0x7f, 0x26, 0x52, 0x62, 0x1e, 0x43,
    0xe1, 0x50, 0xd0, 0x86, 0x3c, 0xfa, 0x99, 0x57, 0x94, 0x3c, 0x42, 0xa5, 0x48, 0x1d, 0xa5, 0x52,
    0xd3, 0xcf, 0x00, 0xb1, 0xce, 0x0d, 0x06, 0x0e, 0x5c, 0xf8, 0x3c, 0xc9, 0x84, 0x5f, 0x23, 0xd7,
    0x76, 0xb1, 0x79, 0xb4, 0x1b, 0x53, 0x83, 0x1a, 0x27, 0x2e, 0x0c,
};

struct round_tables {
    uint8_t masks[16], box[256], targets[16];
};

struct cm_schedule {
    struct round_tables rounds[CM_ROUNDS];
};
CM_SCHEDULE_SIZE;

/* Turns `count` bytes into a permutation: each steps through the values not yet drawn, and draws one. */
static void draw(uint8_t *bytes, unsigned count) {
    uint8_t pool[256];
    unsigned rank = 0;
    for (unsigned i = 0; i < count; i++) pool[i] = (uint8_t)i;
    for (unsigned left = count; left > 0; left--) {
        rank = (rank + *bytes) % left;
        *bytes++ = pool[rank];
#if CM_WIDE_CPU && __STDC_HOSTED__
        __builtin_memmove(pool + rank, pool + rank + 1, left - rank - 1);
#else
        for (unsigned i = rank + 1; i < left; i++) pool[i - 1] = pool[i];
#endif
    }
}

/* Merges the cycles of a permutation of 16 into one. */
static void join_cycles(uint8_t *targets) {
    unsigned visited = 1;
    for (unsigned at = 0; visited != 0xffff; at = targets[at], visited |= 1u << at) {
        if (targets[at] != 0) continue;
        unsigned outside = at, before;
        while (visited >> outside & 1) outside = (outside + 1) % 16;
        for (before = outside; targets[before] != outside;) before = targets[before];
        targets[at] = (uint8_t)outside, targets[before] = 0;
    }
}

static void make_tables(struct cm_schedule *raw) {
    for (struct round_tables *round = raw->rounds; round < raw->rounds + CM_ROUNDS; round++) {
        draw(round->box, 256);
        draw(round->targets, 16);
        join_cycles(round->targets);
        for (unsigned j = 0; j < 16; j++)
            if (round->targets[j] == (j + 1) % 16) round->targets[j] = (j + 2) % 16;
    }
}

/* No step's target is its own byte or the next, so the XOR into the next can wait in a register. */
static void run_forwards(const struct cm_schedule *schedule, uint8_t *restrict x) {
    cm_fast8 neighbour = x[0], value = 0;
    for (const struct round_tables *round = schedule->rounds; round < schedule->rounds + CM_ROUNDS; round++) {
        CM_UNROLL_ROUNDS for (unsigned j = 0; j < 16; j++) {
            value = round->box[cm_group8(neighbour ^ round->masks[j]) ^ value];
            x[j] = (uint8_t)value;
            neighbour = x[(j + 1) % 16];
            x[round->targets[j]] ^= (uint8_t)value;
        }
    }
    x[0] = (uint8_t)(neighbour ^ value);
}

static void expand_key(struct cm_schedule *schedule, const uint8_t *key) {
    struct cm_schedule provisional;
    uint8_t *bytes = (uint8_t *)&provisional, x[16];
    for (size_t i = 0, s = 0, k = CM_KEY_BYTES; i < sizeof provisional; i++) {
        bytes[i] = CM_READ(seed[s]) ^ key[--k];
        if (++s == SEED_BYTES) s = 0;
        if (k == 0) k = CM_KEY_BYTES;
    }
    make_tables(&provisional);
    for (int j = 0; j < 16; j++) x[j] = key[CM_KEY_BYTES - 1 - j];
    x[0] ^= CM_KEY_BYTES;
    for (bytes = (uint8_t *)schedule; bytes < (uint8_t *)(schedule + 1); bytes += 16) {
        run_forwards(&provisional, x);
        for (int j = 0; j < 16; j++) bytes[j] = x[j];
    }
    make_tables(schedule);
}

CM_INLINE void reverse(uint8_t *to, const uint8_t *from) {
    CM_UNROLL_ROUNDS for (int j = 0; j < 16; j++) to[j] = (uint8_t)cm_group8(from[15 - j]);
}

#if CM_ENCRYPT
void cm_setup_encrypt(struct cm_schedule *schedule, const uint8_t *key) { expand_key(schedule, key); }

void cm_encrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    uint8_t x[16];
    reverse(x, in);
    run_forwards(schedule, x);
    reverse(out, x);
}
#endif

#if CM_DECRYPT
void cm_setup_decrypt(struct cm_schedule *schedule, const uint8_t *key) {
    expand_key(schedule, key);
    for (struct round_tables *round = schedule->rounds; round < schedule->rounds + CM_ROUNDS; round++) {
        uint8_t inverse[256];
        for (unsigned i = 0; i < 256; i++) inverse[round->box[i]] = (uint8_t)i;
        for (unsigned i = 0; i < 256; i++) round->box[i] = inverse[i];
    }
}

void cm_decrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    uint8_t x[16];
    reverse(x, in);
    uint8_t next = x[0];
    for (const struct round_tables *round = schedule->rounds + CM_ROUNDS; round > schedule->rounds;) {
        round--;
        CM_UNROLL_ROUNDS for (int j = 15; j >= 0; j--) {
            uint8_t value = x[j];
            x[(j + 1) & 15] = next ^ value;
            x[round->targets[j]] ^= value;
            next = round->box[value] ^ round->masks[j];
        }
    }
    x[0] = next;
    reverse(out, x);
}
#endif
