/* DES or, with STAGES = 3, Triple DES (FIPS 46-3). */
#include "core.h"

#ifndef STAGES
#define STAGES 1
#endif
#define STAGE_ROUNDS (CM_ROUNDS / STAGES)

struct cm_schedule {
    struct des_subkey subkeys[STAGES][STAGE_ROUNDS];
};
CM_SCHEDULE_SIZE;

/* The subkeys are stored in the order of their use, so one routine runs both directions. */
static void expand_key(struct cm_schedule *schedule, const uint8_t *key, int decrypting) {
    for (int stage = 0; stage < STAGES; stage++) {
        struct des_subkey *subkeys = schedule->subkeys[decrypting ? STAGES - 1 - stage : stage];
        int backwards = stage % 2 != decrypting;
        struct des_block columns;
        initial_permutation(&columns, key + 8 * stage % CM_KEY_BYTES);
        des_expand_key(backwards ? subkeys + STAGE_ROUNDS - 1 : subkeys, backwards ? -1 : 1, STAGE_ROUNDS, &columns);
    }
}

static void run(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    struct des_block block;
    initial_permutation(&block, in);
    for (int stage = 0; stage < STAGES; stage++) des_rounds(&block, schedule->subkeys[stage], STAGE_ROUNDS);
    final_permutation(out, &block);
}

#if CM_ENCRYPT
void cm_setup_encrypt(struct cm_schedule *schedule, const uint8_t *key) { expand_key(schedule, key, 0); }
void cm_encrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) { run(schedule, in, out); }
#endif

#if CM_DECRYPT
void cm_setup_decrypt(struct cm_schedule *schedule, const uint8_t *key) { expand_key(schedule, key, 1); }
void cm_decrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) { run(schedule, in, out); }
#endif
