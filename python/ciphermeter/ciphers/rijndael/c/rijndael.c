/* Rijndael (Daemen and Rijmen, "AES Proposal: Rijndael"; FIPS 197) with blocks of 128, 192 or 256 bits. */
#include "ciphermeter_words.h"

#ifndef SMALL
#define SMALL 0
#endif
#include "tables.h"

#define COLUMNS (CM_BLOCK_BITS / 32)
#define KEY_COLUMNS (CM_KEY_BITS / 32)
#define SUBKEY_COLUMNS (COLUMNS * (CM_ROUNDS + 1))
#define ROW_SHIFT(row) ((row) + (COLUMNS == 8 && (row) >= 2))

/* Spelt out, since the compilers for 8-bit chips take no hint to unroll. */
#if COLUMNS == 4
#define EACH_COLUMN(X) X(0), X(1), X(2), X(3)
#elif COLUMNS == 6
#define EACH_COLUMN(X) X(0), X(1), X(2), X(3), X(4), X(5)
#else
#define EACH_COLUMN(X) X(0), X(1), X(2), X(3), X(4), X(5), X(6), X(7)
#endif
/* The column from which `row` of column c comes; `direction` is 1 to encrypt and -1 to decrypt. */
#define ORIGIN(c, row, direction) ((COLUMNS + (c) + (direction) * ROW_SHIFT(row)) % COLUMNS)

struct cm_schedule {
    uint32_t subkeys[SUBKEY_COLUMNS];
};
CM_SCHEDULE_SIZE;

CM_INLINE uint8_t times_2(uint8_t x) { return (uint8_t)(x << 1 ^ (-(x >> 7) & 0x1b)); }

/* A column from the S-box's outputs for four bytes. */
CM_INLINE uint32_t substitute(const uint8_t *box, uint8_t a, uint8_t b, uint8_t c, uint8_t d) {
    return cm_group32(CM_READ(box[a]) | (uint32_t)CM_READ(box[b]) << 8) ^
           cm_group32((uint32_t)CM_READ(box[c]) << 16 | (uint32_t)CM_READ(box[d]) << 24);
}

static void expand_key(uint32_t *subkeys, const uint8_t *key) {
    uint32_t window[KEY_COLUMNS];
    uint8_t constant = 1;
    CM_UNROLL for (int i = 0; i < KEY_COLUMNS; i++) subkeys[i] = window[i] = cm_load_le32(key + 4 * i);
    CM_UNROLL_ROUNDS for (int base = KEY_COLUMNS; base < SUBKEY_COLUMNS; base += KEY_COLUMNS) {
        /* The running XOR of the old columns is kept apart, so that it need not wait for the S-box. */
        uint32_t w = window[KEY_COLUMNS - 1], running = constant;
        uint32_t boxed = substitute(sbox, CM_BYTE(w, 1), CM_BYTE(w, 2), CM_BYTE(w, 3), CM_BYTE(w, 0));
        constant = times_2(constant);
        CM_UNROLL for (int i = 0; i < KEY_COLUMNS; i++) {
            if (KEY_COLUMNS == 8 && i == 4)
                running = 0, boxed = substitute(sbox, CM_BYTE(w, 0), CM_BYTE(w, 1), CM_BYTE(w, 2), CM_BYTE(w, 3));
            running = cm_group32(running ^ window[i]);
            w = window[i] = cm_group32(running ^ boxed);
            if (base + i < SUBKEY_COLUMNS) subkeys[base + i] = w;
        }
    }
}

#if CM_ENCRYPT
void cm_setup_encrypt(struct cm_schedule *schedule, const uint8_t *key) { expand_key(schedule->subkeys, key); }
#endif

#if SMALL
#include "byte_rounds.h"
#else
#include "word_rounds.h"
#endif
