/* The toy cipher. A round changes each byte of the block in turn, by two key bytes and the byte before it.
 * ciphermeter defines CM_KEY_BYTES, CM_BLOCK_BYTES and CM_ROUNDS from the manifest. */
#include <string.h>

#include "ciphermeter.h"

/* Whatever key set-up leaves for the blocks. */
struct cm_schedule {
    uint8_t key[CM_KEY_BYTES];
};
CM_SCHEDULE_SIZE;

#define BEFORE(i) (((i) + CM_BLOCK_BYTES - 1) % CM_BLOCK_BYTES)

#if CM_ENCRYPT
void cm_setup_encrypt(struct cm_schedule *schedule, const uint8_t *key) { memcpy(schedule->key, key, CM_KEY_BYTES); }

/* `in` and `out` may be the same buffer. */
void cm_encrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    for (int i = 0; i < CM_BLOCK_BYTES; i++) out[i] = in[i];
    for (int round = 0; round < CM_ROUNDS; round++) {
        for (int i = 0; i < CM_BLOCK_BYTES; i++) {
            uint8_t sum = (uint8_t)((out[i] ^ schedule->key[i]) + out[BEFORE(i)]);
            out[i] = (uint8_t)(sum << 1 | sum >> 7) ^ schedule->key[CM_BLOCK_BYTES + i];
        }
    }
}
#endif

#if CM_DECRYPT
void cm_setup_decrypt(struct cm_schedule *schedule, const uint8_t *key) { memcpy(schedule->key, key, CM_KEY_BYTES); }

void cm_decrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    for (int i = 0; i < CM_BLOCK_BYTES; i++) out[i] = in[i];
    for (int round = 0; round < CM_ROUNDS; round++) {
        for (int i = CM_BLOCK_BYTES - 1; i >= 0; i--) {
            uint8_t turned = out[i] ^ schedule->key[CM_BLOCK_BYTES + i];
            out[i] = (uint8_t)((turned >> 1 | turned << 7) - out[BEFORE(i)]) ^ schedule->key[i];
        }
    }
}
#endif
