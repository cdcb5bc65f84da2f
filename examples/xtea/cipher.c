/* XTEA (Needham and Wheeler, 1997), on big-endian words. A round changes both halves. */
#include "ciphermeter_words.h"

#define DELTA UINT32_C(0x9E3779B9)
#define MIX(half) (((half) << 4 ^ (half) >> 5) + (half))

struct cm_schedule {
    uint32_t subkeys[CM_ROUNDS][2];
};
CM_SCHEDULE_SIZE;

void cm_setup_encrypt(struct cm_schedule *schedule, const uint8_t *key) {
    uint32_t sum = 0;
    for (int i = 0; i < CM_ROUNDS; i++) {
        schedule->subkeys[i][0] = sum + cm_load_be32(key + 4 * (sum & 3));
        sum += DELTA;
        schedule->subkeys[i][1] = sum + cm_load_be32(key + 4 * (sum >> 11 & 3));
    }
}

#if CM_ENCRYPT
void cm_encrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    uint32_t left = cm_load_be32(in), right = cm_load_be32(in + 4);
    for (int i = 0; i < CM_ROUNDS; i++) {
        left += MIX(right) ^ schedule->subkeys[i][0];
        right += MIX(left) ^ schedule->subkeys[i][1];
    }
    cm_store_be32(out, left), cm_store_be32(out + 4, right);
}
#endif

#if CM_DECRYPT
void cm_setup_decrypt(struct cm_schedule *schedule, const uint8_t *key) { cm_setup_encrypt(schedule, key); }

void cm_decrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    uint32_t left = cm_load_be32(in), right = cm_load_be32(in + 4);
    for (int i = CM_ROUNDS - 1; i >= 0; i--) {
        right -= MIX(left) ^ schedule->subkeys[i][1];
        left -= MIX(right) ^ schedule->subkeys[i][0];
    }
    cm_store_be32(out, left), cm_store_be32(out + 4, right);
}
#endif
