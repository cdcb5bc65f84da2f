/* MARS (Burwick et al., "MARS - a candidate cipher for AES"). SCHEDULE_1998 selects the key schedule as submitted. */
#include "ciphermeter_words.h"
#include "sbox.h"

#ifndef SCHEDULE_1998
#define SCHEDULE_1998 0
#endif

#define KEY_WORDS (CM_KEY_BITS / 32)
#define MIXING_ROUNDS (CM_ROUNDS > 24 ? 8 : 4) /* in each of the two layers */
#define CORE_ROUNDS (CM_ROUNDS - 2 * MIXING_ROUNDS)
#define SUBKEYS (SCHEDULE_1998 ? 40 : 2 * CORE_ROUNDS + 8)
#define FIX_UP_PATTERNS 265

#define S(x) CM_READ(sbox[(unsigned)(x) & 511])
#define S0(x, n) CM_READ(sbox[CM_BYTE(x, n)])
#define S1(x, n) CM_READ((sbox + 256)[CM_BYTE(x, n)])

struct cm_schedule {
    uint32_t subkeys[SUBKEYS];
};
CM_SCHEDULE_SIZE;

/* Makes a multiplier end in two ones, and breaks up its runs of ten or more equal bits. */
CM_INLINE uint32_t fix_up(uint32_t subkey, uint32_t rotation) {
    uint32_t w = subkey | 3;
    uint32_t equal = ~(w ^ w >> 1) & UINT32_C(0x7fffffff); /* bit n: bits n and n + 1 agree */
    uint32_t runs = equal & equal >> 1;
    runs &= runs >> 2;
    runs &= runs >> 4 & equal >> 8; /* bit n: ten equal bits start at n */
    uint32_t mask = runs << 1 | runs << 2;
    mask |= mask << 2;
    mask |= mask << 4;
#if SCHEDULE_1998
    mask |= mask << 1 & ~w & UINT32_C(0x80000000);
#endif
    return w ^ (mask & ~UINT32_C(3) & cm_rotl32(S(FIX_UP_PATTERNS + (subkey & 3)), (unsigned)rotation));
}

CM_INLINE uint32_t stir(uint32_t word, uint32_t previous) { return cm_rotl32(word + S(previous), 9); }

#if SCHEDULE_1998
/* Word i of the ring is kept where it ends up, so that no copy is needed. */
#define T(i) subkeys[7 * (i) % 40]

static void expand_key(uint32_t *subkeys, const uint8_t *key) {
#define EARLIER(i) ((i) < 0 ? S((i) + 7) : T((i) + 40))
    CM_UNROLL_ROUNDS for (int i = 0; i < 39; i++)
        T(i) = cm_rotl32(EARLIER(i - 7) ^ EARLIER(i - 2), 3) ^ cm_load_le32(key + 4 * (i % KEY_WORDS)) ^ (uint32_t)i;
    T(39) = KEY_WORDS;
    uint32_t previous = T(0);
    for (int sweep = 0; sweep < 7; sweep++) {
        int at = 0;
        CM_UNROLL_ROUNDS for (int i = 0; i < 40; i++) {
            at += at < 33 ? 7 : -33;
            previous = subkeys[at] = stir(subkeys[at], previous);
        }
    }
    for (int i = 5; i < 36; i += 2) subkeys[i] = fix_up(subkeys[i], subkeys[i + 3]);
}
#else
#define RING 15
#define BACK(i, steps) ((i) < (steps) ? (i) + RING - (steps) : (i) - (steps))

static void expand_key(uint32_t *subkeys, const uint8_t *key) {
    uint32_t t[RING];
    CM_UNROLL for (int i = 0; i < RING; i++) t[i] = i < KEY_WORDS ? cm_load_le32(key + 4 * i) : 0;
    t[KEY_WORDS] = KEY_WORDS;
    for (int pass = 0; 10 * pass < SUBKEYS; pass++) {
        CM_UNROLL_ROUNDS for (int i = 0; i < RING; i++)
            t[i] ^= cm_rotl32(t[BACK(i, 7)] ^ t[BACK(i, 2)], 3) ^ (uint32_t)(4 * i + pass);
        uint32_t previous = t[RING - 1];
        for (int sweep = 0; sweep < 4; sweep++) {
            CM_UNROLL_ROUNDS for (int i = 0; i < RING; i++) previous = t[i] = stir(t[i], previous);
        }
        CM_UNROLL_ROUNDS for (int i = 0; i < 10; i++) {
            int n = 10 * pass + i;
            uint32_t word = t[4 * i % RING];
            if (i % 2 && n >= 5 && n < SUBKEYS - 4) word = fix_up(word, subkeys[n - 1]);
            if (n < SUBKEYS) subkeys[n] = word;
        }
    }
}
#endif

/* Decryption keeps the four words in reverse order. Both mixing layers then serve it as they stand. */
CM_INLINE void mix_forwards(uint32_t x[4]) {
    uint32_t a = x[0], b = x[1], c = x[2], d = x[3];
    CM_UNROLL_ROUNDS for (int i = 0; i < MIXING_ROUNDS; i++) {
        uint32_t source = a;
        a = (b ^ S0(source, 0)) + S1(source, 1);
        b = c + S0(source, 2);
        c = d ^ S1(source, 3);
        d = cm_rotl32(source, 8);
        if (i % 4 == 0) d += c;
        if (i % 4 == 1) d += a;
    }
    x[0] = a, x[1] = b, x[2] = c, x[3] = d;
}

CM_INLINE void mix_backwards(uint32_t x[4]) {
    uint32_t a = x[0], b = x[1], c = x[2], d = x[3];
    CM_UNROLL_ROUNDS for (int i = 0; i < MIXING_ROUNDS; i++) {
        uint32_t source = a;
        if (i % 4 == 2) source -= d;
        if (i % 4 == 3) source -= b;
        a = b ^ S1(source, 0);
        b = c - S0(source, 3);
        c = (d - S1(source, 2)) ^ S0(source, 1);
        d = cm_rotr32(source, 8);
    }
    x[0] = a, x[1] = b, x[2] = c, x[3] = d;
}

/* The E function, given its input both as it is and rotated left by 13. */
CM_INLINE void expand_word(uint32_t word, uint32_t rotated, const uint32_t *subkey, uint32_t *l, uint32_t *m,
                           uint32_t *r) {
    uint32_t sum = word + subkey[0], product = rotated * subkey[1], q = cm_rotl32(product, 5);
    *r = cm_rotl32(product, 10);
    *m = cm_rotl32(sum, (unsigned)q);
    *l = cm_rotl32(cm_group32(q ^ *r) ^ S(sum), (unsigned)*r);
}

#if CM_ENCRYPT
void cm_setup_encrypt(struct cm_schedule *schedule, const uint8_t *key) { expand_key(schedule->subkeys, key); }

void cm_encrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    const uint32_t *subkeys = schedule->subkeys;
    uint32_t x[4], l, m, r;
    CM_UNROLL for (int i = 0; i < 4; i++) x[i] = cm_load_le32(in + 4 * i) + subkeys[i];
    mix_forwards(x);
    CM_UNROLL_ROUNDS for (int i = 0; i < CORE_ROUNDS; i++) {
        uint32_t rotated = cm_rotl32(x[0], 13);
        expand_word(x[0], rotated, subkeys + 2 * i + 4, &l, &m, &r);
        x[0] = i < CORE_ROUNDS / 2 ? x[1] + l : x[1] ^ r;
        x[1] = x[2] + m;
        x[2] = i < CORE_ROUNDS / 2 ? x[3] ^ r : x[3] + l;
        x[3] = rotated;
    }
    mix_backwards(x);
    CM_UNROLL for (int i = 0; i < 4; i++) cm_store_le32(out + 4 * i, x[i] - subkeys[SUBKEYS - 4 + i]);
}
#endif

#if CM_DECRYPT
void cm_setup_decrypt(struct cm_schedule *schedule, const uint8_t *key) { expand_key(schedule->subkeys, key); }

void cm_decrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    const uint32_t *subkeys = schedule->subkeys;
    uint32_t x[4], l, m, r;
    CM_UNROLL for (int i = 0; i < 4; i++) x[3 - i] = cm_load_le32(in + 4 * i) + subkeys[SUBKEYS - 4 + i];
    mix_forwards(x);
    CM_UNROLL_ROUNDS for (int i = CORE_ROUNDS - 1; i >= 0; i--) {
        uint32_t word = cm_rotr32(x[0], 13);
        expand_word(word, x[0], subkeys + 2 * i + 4, &l, &m, &r);
        x[0] = i < CORE_ROUNDS / 2 ? x[1] ^ r : x[1] - l;
        x[1] = x[2] - m;
        x[2] = i < CORE_ROUNDS / 2 ? x[3] - l : x[3] ^ r;
        x[3] = word;
    }
    mix_backwards(x);
    CM_UNROLL for (int i = 0; i < 4; i++) cm_store_le32(out + 4 * i, x[3 - i] - subkeys[i]);
}
#endif
