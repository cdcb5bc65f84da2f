/* LOKI97 (Brown and Pieprzyk, "Introducing the new LOKI97 Block Cipher"). */
#include "ciphermeter_words.h"

#ifndef SMALL
#define SMALL 0
#endif

#define S1_SIZE 0x2000u
#define S2_SIZE 0x800u
#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)

struct cm_schedule {
    uint64_t subkeys[3 * CM_ROUNDS];
};
CM_SCHEDULE_SIZE;

/* S1 and S2 take their input as the sum of two parts, so that a key's part can join the address early. */
#if SMALL
/* The low byte of the complement of x cubed, in the field whose elements lie below `size`. */
static uint8_t cube(unsigned x, unsigned size, unsigned polynomial) {
    unsigned power = x = ~x & (size - 1);
    for (int factor = 0; factor < 2; factor++) {
        unsigned product = 0;
        for (unsigned bit = size >> 1; bit; bit >>= 1) {
            product <<= 1;
            product ^= (product & size ? polynomial : 0) ^ (x & bit ? power : 0);
        }
        power = product;
    }
    return (uint8_t)power;
}

#define S1(early, late) cube((early) + (late), S1_SIZE, 0x2911)
#define S2(early, late) cube((early) + (late), S2_SIZE, 0xaa7)

static uint64_t spread_bits(uint8_t x) {
#define SPREAD_NIBBLE(n) ((n) * UINT32_C(0x00204081) & 0x01010101)
    return (uint64_t)SPREAD_NIBBLE(x >> 4) << 32 | SPREAD_NIBBLE(x & 15);
}
#else
#include "tables.h"
#define S1(early, late) look_up(s1 + (early), late)
#define S2(early, late) look_up(s2 + (early), late)
#define spread_bits(x) CM_READ(spread[x])

CM_INLINE uint8_t look_up(const uint8_t *part, unsigned index) {
    CM_HIDE(part);
    return CM_READ(part[index]);
}
#endif

#define OR_OF_FOUR(a, b, c, d) cm_group64(cm_group64(a | b) | cm_group64(c | d))

CM_INLINE uint64_t f(uint64_t a, uint64_t b) {
    uint32_t high = (uint32_t)(b >> 32);
    uint64_t exchanged = (uint64_t)(uint32_t)b << 32 | (uint32_t)b;
    uint64_t d = cm_group64(a & ~exchanged) | (cm_rotl64(a, 32) & exchanged);
#define FIRST(box, n) (spread_bits(box(0, (unsigned)cm_rotr64(d, 8 * n) % box##_SIZE)) << (7 - n))
    uint64_t e = OR_OF_FOUR(FIRST(S1, 0), FIRST(S2, 1), FIRST(S1, 2), FIRST(S2, 3)) |
                 OR_OF_FOUR(FIRST(S2, 4), FIRST(S1, 5), FIRST(S2, 6), FIRST(S1, 7));
#define SECOND(box, n, field) ((uint64_t)box(((unsigned)(high >> field) << 8) % box##_SIZE, CM_BYTE(e, n)) << 8 * n)
    return OR_OF_FOUR(SECOND(S1, 0, 0), SECOND(S1, 1, 5), SECOND(S2, 2, 10), SECOND(S2, 3, 13)) |
           OR_OF_FOUR(SECOND(S1, 4, 16), SECOND(S1, 5, 21), SECOND(S2, 6, 26), SECOND(S2, 7, 29));
}

static void expand_key(uint64_t *subkeys, const uint8_t *key) {
    uint64_t a = cm_load_be64(key), b = cm_load_be64(key + 8), constant = 0;
    uint64_t c = CM_KEY_BITS > 128 ? cm_load_be64(key + 16) : f(b, a);
    uint64_t d = CM_KEY_BITS > 192 ? cm_load_be64(key + 24) : f(a, b);
    for (int i = 0; i < 3 * CM_ROUNDS; i++) {
        constant += GOLDEN_RATIO;
        subkeys[i] = a ^ f(cm_group64(b + constant) + d, c);
        a = b, b = c, c = d, d = subkeys[i];
    }
}

#if CM_ENCRYPT
void cm_setup_encrypt(struct cm_schedule *schedule, const uint8_t *key) { expand_key(schedule->subkeys, key); }

void cm_encrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    uint64_t left = cm_load_be64(in), right = cm_load_be64(in + 8);
    for (const uint64_t *k = schedule->subkeys; k < schedule->subkeys + 3 * CM_ROUNDS; k += 3) {
        uint64_t t = right + k[0];
        right = left ^ f(t, k[1]);
        left = t + k[2];
    }
    cm_store_be64(out, right), cm_store_be64(out + 8, left);
}
#endif

#if CM_DECRYPT
void cm_setup_decrypt(struct cm_schedule *schedule, const uint8_t *key) { expand_key(schedule->subkeys, key); }

void cm_decrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    uint64_t right = cm_load_be64(in), left = cm_load_be64(in + 8);
    for (const uint64_t *k = schedule->subkeys + 3 * CM_ROUNDS; k > schedule->subkeys; k -= 3) {
        uint64_t t = left - k[-1];
        left = right ^ f(t, k[-2]);
        right = t - k[-3];
    }
    cm_store_be64(out, left), cm_store_be64(out + 8, right);
}
#endif
