/* One compression step of SHA-1 (FIPS 180-4). */
#include "ciphermeter_words.h"

struct cm_schedule {
    uint32_t chaining_value[5];
};
CM_SCHEDULE_SIZE;

void cm_setup_compress(struct cm_schedule *schedule, const uint8_t *chaining_value) {
    CM_UNROLL for (int i = 0; i < 5; i++) schedule->chaining_value[i] = cm_load_be32(chaining_value + 4 * i);
}

void cm_compress(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    const uint32_t *h = schedule->chaining_value;
    uint32_t w[16], a = h[0], b = h[1], c = h[2], d = h[3], e = h[4];
    CM_UNROLL_ROUNDS for (unsigned t = 0; t < CM_ROUNDS; t++) {
        if (t < 16) w[t] = cm_load_be32(in + 4 * t);
        else w[t % 16] = cm_rotl32(w[(t - 3) % 16] ^ w[(t - 8) % 16] ^ w[(t - 14) % 16] ^ w[t % 16], 1);
        e += w[t % 16];
        if (t < 20) e += UINT32_C(0x5a827999) + (d ^ (b & (c ^ d)));
        else if (t < 40) e += UINT32_C(0x6ed9eba1) + (b ^ c ^ d);
        else if (t < 60) e += UINT32_C(0x8f1bbcdc) + (c & d) + (b & (c ^ d));
        else e += UINT32_C(0xca62c1d6) + (b ^ c ^ d);
        uint32_t sum = cm_group32(e) + cm_rotl32(a, 5);
        e = d, d = c, c = cm_rotl32(b, 30), b = a, a = sum;
    }
    cm_store_be32(out, h[0] + a), cm_store_be32(out + 4, h[1] + b), cm_store_be32(out + 8, h[2] + c);
    cm_store_be32(out + 12, h[3] + d), cm_store_be32(out + 16, h[4] + e);
}
