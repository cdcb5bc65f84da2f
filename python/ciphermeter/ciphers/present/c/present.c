/* PRESENT (Bogdanov et al., CHES 2007), bitsliced on four 16-bit words as Reis, Aranha and Lopez proposed (CHES 2017).
 *
 * A bit's position has three digits in base 4: word, nibble, and place in the nibble. The permutation turns those
 * digits round. Exchanging the word digit with the place, and in the next round with the nibble, has the same effect
 * over two rounds, and each time lines the S-box's inputs up across the words. After an odd round, the nibble and
 * place digits are the wrong way round, and so are those of the subkeys that meet the block then. */
#include "ciphermeter_words.h"
#include "sboxes.h"

#define KEY_WORDS (CM_KEY_BITS / 16)

/* Only the low 16 bits count. Word 0 is the least significant. */
typedef unsigned word;

struct cm_schedule {
    uint16_t subkeys[CM_ROUNDS + 1][4];
};
CM_SCHEDULE_SIZE;

static const uint8_t sbox[16] CM_TABLE = {12, 5, 6, 11, 9, 0, 10, 13, 3, 14, 15, 8, 4, 7, 1, 2};
#define SUBSTITUTED(x, at) ((word)CM_READ(sbox[x >> at & 15]) << at)

CM_INLINE word load(const uint8_t *bytes) { return (word)bytes[0] << 8 | bytes[1]; }

CM_INLINE void store(uint8_t *bytes, word x) { bytes[0] = CM_BYTE(x, 1), bytes[1] = CM_BYTE(x, 0); }

CM_INLINE word exchange_nibble_and_place(word x) {
    CM_EXCHANGE_BITS(word, x, x, 3, 0x0a0a);
    CM_EXCHANGE_BITS(word, x, x, 6, 0x00cc);
    return x;
}

#define EXCHANGE_WORD_DIGIT(x, distance, low_mask, high_mask) do { \
    CM_EXCHANGE_BITS(word, x[0], x[1], distance, low_mask); \
    CM_EXCHANGE_BITS(word, x[2], x[3], distance, low_mask); \
    CM_EXCHANGE_BITS(word, x[0], x[2], 2 * distance, high_mask); \
    CM_EXCHANGE_BITS(word, x[1], x[3], 2 * distance, high_mask); \
} while (0)

/* Its own inverse. Rounds count from 0. */
CM_INLINE void permute(word x[4], int round) {
    if (round % 2) EXCHANGE_WORD_DIGIT(x, 4, 0x0f0f, 0x00ff);
    else EXCHANGE_WORD_DIGIT(x, 1, 0x5555, 0x3333);
}

static void expand_key(uint16_t (*subkeys)[4], const uint8_t *key) {
    uint16_t k[KEY_WORDS], turned[KEY_WORDS];
    CM_UNROLL for (int i = 0; i < KEY_WORDS; i++) k[i] = (uint16_t)load(key + CM_KEY_BYTES - 2 - 2 * i);
    for (unsigned round = 0; round <= CM_ROUNDS; round++) {
        CM_UNROLL for (int i = 0; i < 4; i++) {
            word top = k[KEY_WORDS - 4 + i];
            subkeys[round][i] = (uint16_t)cm_group32(round % 2 ? exchange_nibble_and_place(top) : top);
        }
        /* Left by 61 is left by four words and right by 3. */
#define BELOW(words) (word)k[i < words ? i + KEY_WORDS - words : i - words]
        CM_UNROLL for (int i = 0; i < KEY_WORDS; i++) turned[i] = (uint16_t)cm_group32(BELOW(4) >> 3 | BELOW(3) << 13);
        CM_UNROLL for (int i = 0; i < KEY_WORDS; i++) k[i] = turned[i];
        word top = k[KEY_WORDS - 1], counter = round + 1;
#if CM_KEY_BITS == 80
        k[4] = (uint16_t)(SUBSTITUTED(top, 12) | (top & 0x0fff));
        k[1] ^= (uint16_t)(counter >> 1), k[0] ^= (uint16_t)(counter << 15);
#else
        k[7] = (uint16_t)(SUBSTITUTED(top, 12) | SUBSTITUTED(top, 8) | (top & 0xff));
        k[4] ^= (uint16_t)(counter >> 2), k[3] ^= (uint16_t)(counter << 14);
#endif
    }
}

#if CM_ENCRYPT
void cm_setup_encrypt(struct cm_schedule *schedule, const uint8_t *key) { expand_key(schedule->subkeys, key); }

void cm_encrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    word x[4];
    CM_UNROLL for (int i = 0; i < 4; i++) x[i] = load(in + 6 - 2 * i) ^ schedule->subkeys[0][i];
    CM_UNROLL_ROUNDS for (int round = 0; round < CM_ROUNDS; round++) {
        const uint16_t *subkey = schedule->subkeys[round + 1];
        permute(x, round);
        SBOX(word, x[0], x[1], x[2], x[3]);
        x[0] ^= subkey[0], x[1] ^= subkey[1], x[2] ^= subkey[2], x[3] ^= subkey[3];
    }
    CM_UNROLL for (int i = 0; i < 4; i++)
        store(out + 6 - 2 * i, CM_ROUNDS % 2 ? exchange_nibble_and_place(x[i]) : x[i]);
}
#endif

#if CM_DECRYPT
void cm_setup_decrypt(struct cm_schedule *schedule, const uint8_t *key) { expand_key(schedule->subkeys, key); }

void cm_decrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    word x[4];
    CM_UNROLL for (int i = 0; i < 4; i++)
        x[i] = CM_ROUNDS % 2 ? exchange_nibble_and_place(load(in + 6 - 2 * i)) : load(in + 6 - 2 * i);
    CM_UNROLL_ROUNDS for (int round = CM_ROUNDS - 1; round >= 0; round--) {
        const uint16_t *subkey = schedule->subkeys[round + 1];
        x[0] ^= subkey[0], x[1] ^= subkey[1], x[2] ^= subkey[2], x[3] ^= subkey[3];
        INVERSE(word, x[0], x[1], x[2], x[3]);
        permute(x, round);
    }
    CM_UNROLL for (int i = 0; i < 4; i++) store(out + 6 - 2 * i, x[i] ^ schedule->subkeys[0][i]);
}
#endif
