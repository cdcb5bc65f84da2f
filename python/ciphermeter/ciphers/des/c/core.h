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

CM_INLINE uint32_t choose(const choice_table *tables, uint32_t half) {
    uint32_t chosen = 0;
    CM_UNROLL for (int n = 3; n >= 0; n--) {
        chosen |= CHOICE(tables[n], half);
        half = CM_WIDE_CPU ? half >> 7 : half << 1 >> 8; /* small chips shift bit by bit, except by bytes */
    }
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
#define TURN(half, count) half = half << count | (uint8_t)((CM_BYTE(half, 3) & 15) >> (4 - count))
        if (round < 2 || round == 8 || round == 15) TURN(c, 1), TURN(d, 1);
        else TURN(c, 2), TURN(d, 2);
        uint32_t from_c = choose(choices[0], c), from_d = choose(choices[1], d);
        subkeys[round * step].odd = (from_c & 0xffff0000) | from_d >> 16;
        subkeys[round * step].even = from_c << 16 | (from_d & 0xffff);
    }
}

/* des_rounds() runs the rounds and the exchange of halves after them. */
#if CM_WIDE_CPU
/* The halves stay expanded, a byte for each box, and each subkey joins while the round before is under way. */
#define WIDE_SUBKEY(round) ((uint64_t)subkeys[round].even << 32 | subkeys[round].odd)
#define BOX(number) CM_READ(boxes[number - 1][CM_BYTE(keyed, (8 - number) / 2 + (number % 2 ? 0 : 4))])

CM_INLINE uint64_t expand(uint32_t half) { return ((uint64_t)cm_rotl32(half, 4) << 32 | half) & SIX_BIT_GROUPS; }
CM_INLINE uint32_t contract(uint64_t half) { return (uint32_t)half | cm_rotr32((uint32_t)(half >> 32), 4); }

CM_INLINE void des_rounds(struct des_block *block, const struct des_subkey *subkeys, int rounds) {
    uint64_t left = expand(block->left), right = expand(block->right), keyed = right ^ WIDE_SUBKEY(0);
    CM_UNROLL for (int round = 0; round < 16; round++) {
        if (round == rounds) break;
        uint64_t ahead = round + 1 < rounds ? WIDE_SUBKEY(round + 1) : 0;
        /* The boxes set different bits, so OR, XOR and + agree. Mixing them keeps the tree a tree. */
        keyed = cm_group64(cm_group64(cm_group64(cm_group64(left ^ ahead) ^ BOX(7)) ^ BOX(2)) ^ (BOX(5) | BOX(3))) ^
                ((BOX(1) | BOX(8)) + (BOX(6) | BOX(4)));
        keyed = cm_group64(keyed);
        left = right, right = keyed ^ ahead;
    }
    block->left = contract(right), block->right = contract(left);
}
#else
#define BOX(number, word) CM_READ(boxes[number - 1][CM_BYTE(word, (8 - number) / 2) & 63])

static void des_rounds(struct des_block *block, const struct des_subkey *subkeys, int rounds) {
    uint32_t left = block->left, right = block->right;
    for (; rounds > 0; rounds--, subkeys++) {
        uint32_t odd = right ^ subkeys->odd, even = cm_rotl32(right, 4) ^ subkeys->even;
        uint32_t mixed = left ^ BOX(1, odd) ^ BOX(3, odd) ^ BOX(5, odd) ^ BOX(7, odd) ^
                         BOX(2, even) ^ BOX(4, even) ^ BOX(6, even) ^ BOX(8, even);
        left = right, right = mixed;
    }
    block->left = right, block->right = left;
}
#endif
