/* The Hasty Pudding Cipher (Schroeppel) as of 1998, for 128-bit blocks and no spice. */
#include "ciphermeter_words.h"

#define PI UINT64_C(3141592653589793238)
#define E UINT64_C(2718281828459045235)
#define ROOT_2 UINT64_C(14142135623730950488)
#define SUB_CIPHER 3
#define TURNED_ROOT_2 (ROOT_2 << SUB_CIPHER | ROOT_2 >> (64 - SUB_CIPHER))
#if defined(__AVR__) && defined(__clang__) /* It miscompiles a sum in which a term's low half is constant. */
#define TWEAK ((volatile uint64_t){PI + CM_BLOCK_BITS})
#else
#define TWEAK (PI + CM_BLOCK_BITS)
#endif
enum { INPUT_KEYS = 128, OUTPUT_KEYS = 136, ROUND_KEYS = 144 };

#define X(index) x[(uint8_t)(index)]

struct cm_schedule {
    uint64_t table[256];
};
CM_SCHEDULE_SIZE;

static void expand_key(uint64_t *x, const uint8_t *key) {
    uint64_t s0 = x[0] = PI + SUB_CIPHER, s1 = x[1] = E * CM_KEY_BITS, s2 = x[2] = TURNED_ROOT_2;
    for (unsigned i = 3; i < 256; i++) {
        x[i] = s2 + (s1 ^ cm_rotr64(s0, 23));
        s0 = s1, s1 = s2, s2 = x[i];
    }
    for (int i = 0; i < CM_KEY_BITS / 64; i++) x[i] ^= cm_load_be64(key + 8 * i);
    s0 = x[248], s1 = x[249], s2 = x[250];
    uint64_t s3 = x[251], s4 = x[252], s5 = x[253], s6 = x[254], s7 = x[255];
    CM_UNROLL_ROUNDS for (int pass = 0; pass < 3; pass++) {
        for (unsigned i = 0; i < 256; i++) {
            s0 ^= (x[i] ^ X(i + 83)) + X(s0);
            s1 += s0;
            s3 = (s3 ^ s2) + (s0 >> 13);
            s5 -= s4;
            s7 ^= s6;
            s4 ^= s1 << 11;
            s5 ^= s3 << (s1 & 31);
            s6 += s2 >> 17;
            s7 |= s3 + s4;
            s0 = cm_group64(s0 - (s6 ^ i)) + s7;
            s1 ^= s5 + PI;
            s2 = (s2 - s5 + (s7 >> pass)) ^ s1;
            s4 -= s3;
            s6 ^= s5;
            x[i] = s2 + s6;
        }
    }
}

#if CM_ENCRYPT
void cm_setup_encrypt(struct cm_schedule *schedule, const uint8_t *key) { expand_key(schedule->table, key); }

void cm_encrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    const uint64_t *x = schedule->table;
    uint64_t a = cm_load_be64(in) + x[INPUT_KEYS], b = cm_load_be64(in + 8) + x[INPUT_KEYS + 1];
    CM_UNROLL_ROUNDS for (unsigned i = 0; i < CM_ROUNDS; i++) {
        uint64_t k = X(a);
        a ^= k << 8;
        b = (b + k) ^ a;
        a = (a - (b >> 11)) ^ b << 2;
        a += a << 32 ^ TWEAK;
        a = cm_group64(a ^ a >> 17) ^ cm_group64(a >> 34 ^ a >> 51);
        a += a << 22 << (a & 31);
        a ^= a >> 23;
        uint64_t u = X(a), v = X(a + 3 * i + 1), w = u ^ v;
        a = ((a ^ v << 8) - (w << 12)) ^ (w & ~UINT64_C(0xff));
        b = cm_group64((b ^ u) + (w >> 5)) + a;
        a = cm_group64(a + x[ROUND_KEYS + i]) + (b << 3);
        a = (a + (a << 22)) ^ b >> 4;
        a ^= a >> (33 + i);
    }
    cm_store_be64(out, a + x[OUTPUT_KEYS]), cm_store_be64(out + 8, b + x[OUTPUT_KEYS + 1]);
}
#endif

#if CM_DECRYPT
void cm_setup_decrypt(struct cm_schedule *schedule, const uint8_t *key) { expand_key(schedule->table, key); }

void cm_decrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    const uint64_t *x = schedule->table;
    uint64_t a = cm_load_be64(in) - x[OUTPUT_KEYS], b = cm_load_be64(in + 8) - x[OUTPUT_KEYS + 1];
    CM_UNROLL_ROUNDS for (int i = CM_ROUNDS - 1; i >= 0; i--) {
        a = cm_group64(a ^ b >> 4) ^ a >> (33 + i);
        /* The shifted terms leave the low byte alone, so the look-ups need not wait for them. */
        uint64_t early = a - cm_group64((b << 3) + x[ROUND_KEYS + i]);
        uint64_t u = X(early), v = X(early + 3 * (unsigned)i + 1), w = u ^ v;
        a = early - (a << 22) + (a << 44);
        b = (b - a - (w >> 5)) ^ u;
        a = ((a ^ (w & ~UINT64_C(0xff))) + (w << 12)) ^ v << 8;
        a = cm_group64(a ^ a >> 23) ^ a >> 46;
        unsigned count = (unsigned)a & 31;
        a = cm_group64(a - (a << 22 << count)) + (a << 44 << 2 * count);
        a ^= a >> 17;
        a -= (a - TWEAK) << 32 ^ TWEAK;
        a = (a ^ b << 2) + (b >> 11);
        uint64_t k = X(a);
        b = (b ^ a) - k;
        a ^= k << 8;
    }
    cm_store_be64(out, a - x[INPUT_KEYS]), cm_store_be64(out + 8, b - x[INPUT_KEYS + 1]);
}
#endif
