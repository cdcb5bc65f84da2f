/* The parts of DES (FIPS 46-3) that DES, Triple DES and DEAL share. */
#include "ciphermeter_words.h"
#include "tables.h"

/* A round's key bits, a byte for each of the odd boxes and for each of the even ones. */
struct des_subkey {
    uint32_t odd, even;
};

/* A block after the initial permutation, with each half rotated right by 3. The inputs of the odd boxes then start
 * at byte boundaries. */
struct des_block {
    uint32_t left, right;
};

CM_INLINE void initial_permutation(struct des_block *block, const uint8_t *bytes) {
    uint32_t left = cm_load_be32(bytes), right = cm_load_be32(bytes + 4);
    CM_EXCHANGE_BITS(uint32_t, left, right, 4, 0x0f0f0f0f);
    CM_EXCHANGE_BITS(uint32_t, left, right, 16, 0x0000ffff);
    CM_EXCHANGE_BITS(uint32_t, right, left, 2, 0x33333333);
    CM_EXCHANGE_BITS(uint32_t, right, left, 8, 0x00ff00ff);
    CM_EXCHANGE_BITS(uint32_t, left, right, 1, 0x55555555);
    block->left = cm_rotr32(left, 3), block->right = cm_rotr32(right, 3);
}

CM_INLINE void final_permutation(uint8_t *bytes, const struct des_block *block) {
    uint32_t left = cm_rotl32(block->left, 3), right = cm_rotl32(block->right, 3);
    CM_EXCHANGE_BITS(uint32_t, left, right, 1, 0x55555555);
    CM_EXCHANGE_BITS(uint32_t, right, left, 8, 0x00ff00ff);
    CM_EXCHANGE_BITS(uint32_t, right, left, 2, 0x33333333);
    CM_EXCHANGE_BITS(uint32_t, left, right, 16, 0x0000ffff);
    CM_EXCHANGE_BITS(uint32_t, left, right, 4, 0x0f0f0f0f);
    cm_store_be32(bytes, left), cm_store_be32(bytes + 4, right);
}

CM_INLINE uint32_t choose(const uint32_t (*table)[16], uint32_t half) {
    uint32_t chosen = 0;
    CM_UNROLL for (int n = 6; n >= 0; n--, half >>= 4) chosen |= CM_READ(table[n][half & 15]);
    return chosen;
}

/* Writes the first `rounds` subkeys, starting at `subkeys` and going by `step`, 1 or -1.
 * The key comes after the initial permutation, which sorts it into columns as PC-1 does: the even ones on the left. */
static void des_expand_key(struct des_subkey *subkeys, int step, int rounds, const struct des_block *key) {
    uint32_t even = cm_rotl32(key->left, 3), odd = cm_rotl32(key->right, 3);
    uint32_t c = (odd >> 24) << 20 | (even >> 24) << 12 | (odd >> 16 & 0xff) << 4 | (even >> 20 & 15);
    uint32_t d = (odd & 0xff) << 20 | (even & 0xff00) << 4 | (odd & 0xff00) >> 4 | (even >> 16 & 15);
    CM_UNROLL_ROUNDS for (int round = 0; round < 16; round++) {
        if (round == rounds) break;
        if (round < 2 || round == 8 || round == 15) c = c << 1 | (c >> 27 & 1), d = d << 1 | (d >> 27 & 1);
        else c = c << 2 | (c >> 26 & 3), d = d << 2 | (d >> 26 & 3);
        uint32_t from_c = choose(choices[0], c), from_d = choose(choices[1], d);
        subkeys[round * step].odd = (from_c & 0xffff0000) | from_d >> 16;
        subkeys[round * step].even = from_c << 16 | (from_d & 0xffff);
    }
}

/* The rounds and the exchange of halves after them. */
CM_INLINE void des_rounds(struct des_block *block, const struct des_subkey *subkeys, int rounds) {
#define BOX(number, word, byte) CM_READ(boxes[number - 1][CM_BYTE(word, byte) & 63])
    uint32_t left = block->left, right = block->right;
    CM_UNROLL_ROUNDS for (int round = 0; round < rounds; round++) {
        uint32_t odd = right ^ subkeys[round].odd, even = cm_rotl32(right, 4) ^ subkeys[round].even;
        /* The boxes set different bits, so OR, XOR and + agree. Mixing them keeps the tree a tree. */
        uint32_t mixed = cm_group32(left ^ ((BOX(7, odd, 0) | BOX(5, odd, 1)) + (BOX(3, odd, 2) | BOX(1, odd, 3)))) ^
                         ((BOX(8, even, 0) | BOX(6, even, 1)) + (BOX(4, even, 2) | BOX(2, even, 3)));
        left = right, right = mixed;
    }
    block->left = right, block->right = left;
}
