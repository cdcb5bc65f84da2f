/* DEAL (Knudsen, "DEAL - A 128-bit Block Cipher"). The halves stay inside DES's initial permutation throughout. */
#include "../../des/c/core.h"

#define KEY_WORDS (CM_KEY_BITS / 64)

struct cm_schedule {
    struct des_subkey subkeys[CM_ROUNDS][16];
};
CM_SCHEDULE_SIZE;

/* The subkeys of the key schedule's fixed DES key, 0123456789abcdef. */
static const uint32_t fixed_subkeys[16][2] CM_TABLE = {
    {0x02092626, 0x30273425}, {0x1a190928, 0x1a191626}, {0x11122d23, 0x1d0a0212}, {0x1c272909, 0x28121817},
    {0x0f20051b, 0x0e033a02}, {0x08140f15, 0x321e0805}, {0x1b120213, 0x00152e06}, {0x15201b16, 0x38380e01},
    {0x30270920, 0x0c292b39}, {0x240c1835, 0x1e073132}, {0x083e0324, 0x1103183a}, {0x1c031131, 0x13251514},
    {0x24131203, 0x1c10183c}, {0x150e2032, 0x04361d0d}, {0x2d04021a, 0x29052135}, {0x32342e00, 0x23030732},
};

static void expand_key(struct cm_schedule *schedule, const uint8_t *key) {
    struct des_subkey fixed[16];
    struct des_block chain = {0, 0}, added;
    uint32_t constant = 0x80000000;
    uint8_t bytes[8];
    for (int i = 0; i < 16; i++)
        fixed[i].odd = CM_READ(fixed_subkeys[i][0]), fixed[i].even = CM_READ(fixed_subkeys[i][1]);
    for (int round = 0; round < CM_ROUNDS; round++) {
        const uint8_t *word = key + 8 * (round % KEY_WORDS);
        uint32_t high = cm_load_be32(word), low = cm_load_be32(word + 4);
        if (round >= KEY_WORDS) high ^= constant, constant >>= 1;
        cm_store_be32(bytes, high), cm_store_be32(bytes + 4, low);
        initial_permutation(&added, bytes);
        chain.left ^= added.left, chain.right ^= added.right;
        des_rounds(&chain, fixed, 16);
        des_expand_key(schedule->subkeys[round], 1, 16, &chain);
    }
}

/* Decryption is the same ladder, with the halves exchanged and the round keys in reverse order. */
CM_INLINE void run(const struct cm_schedule *schedule, int decrypting, const uint8_t *in, uint8_t *out) {
    struct des_block left, right, next;
    initial_permutation(&left, in + 8 * decrypting), initial_permutation(&right, in + 8 * !decrypting);
    for (int round = 0; round < CM_ROUNDS; round++) {
        next = left;
        des_rounds(&next, schedule->subkeys[decrypting ? CM_ROUNDS - 1 - round : round], 16);
        next.left ^= right.left, next.right ^= right.right;
        right = left;
        left = next;
    }
    final_permutation(out + 8 * decrypting, &left), final_permutation(out + 8 * !decrypting, &right);
}

#if CM_ENCRYPT
void cm_setup_encrypt(struct cm_schedule *schedule, const uint8_t *key) { expand_key(schedule, key); }
void cm_encrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) { run(schedule, 0, in, out); }
#endif

#if CM_DECRYPT
void cm_setup_decrypt(struct cm_schedule *schedule, const uint8_t *key) { expand_key(schedule, key); }
void cm_decrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) { run(schedule, 1, in, out); }
#endif
