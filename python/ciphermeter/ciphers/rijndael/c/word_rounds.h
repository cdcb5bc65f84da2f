/* Rijndael's rounds as four look-ups a column. Decryption has the same shape, with unmixed subkeys. */

#define SHIFTED(c, row) CM_BYTE(state[ORIGIN(c, row, direction)], row)
#define LOOK_UP(c, row) CM_READ(table[row][SHIFTED(c, row)])
#define FIRST(c) state[c] = cm_load_le32(in + 4 * c) ^ subkey[c]
#define MIDDLE(c) next[c] = \
    cm_group32(cm_group32(subkey[c] ^ LOOK_UP(c, 0)) ^ LOOK_UP(c, 3)) ^ cm_group32(LOOK_UP(c, 1) ^ LOOK_UP(c, 2))
#define ADVANCE(c) state[c] = next[c]
#define LAST(c) \
    cm_store_le32(out + 4 * c, subkey[c] ^ substitute(box, SHIFTED(c, 0), SHIFTED(c, 1), SHIFTED(c, 2), SHIFTED(c, 3)))

/* The subkeys are read in `direction` too. */
CM_INLINE void run_rounds(const uint32_t *subkey, int direction, const uint32_t (*table)[256], const uint8_t *box,
                          const uint8_t *in, uint8_t *out) {
    uint32_t state[COLUMNS], next[COLUMNS];
    EACH_COLUMN(FIRST);
    CM_UNROLL_ROUNDS for (int round = 1; round < CM_ROUNDS; round++) {
        subkey += direction * COLUMNS;
        EACH_COLUMN(MIDDLE);
        EACH_COLUMN(ADVANCE);
    }
    subkey += direction * COLUMNS;
    EACH_COLUMN(LAST);
}

#if CM_ENCRYPT
void cm_encrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    run_rounds(schedule->subkeys, 1, mix, sbox, in, out);
}
#endif

#if CM_DECRYPT
void cm_setup_decrypt(struct cm_schedule *schedule, const uint8_t *key) {
    /* The tables begin with the inverse S-box, which the S-box cancels. */
#define UNMIX(row) CM_READ(unmix[row][CM_READ(sbox[CM_BYTE(column, row)])])
    expand_key(schedule->subkeys, key);
    for (int i = COLUMNS; i < COLUMNS * CM_ROUNDS; i++) {
        uint32_t column = schedule->subkeys[i];
        schedule->subkeys[i] = UNMIX(0) ^ UNMIX(1) ^ UNMIX(2) ^ UNMIX(3);
    }
}

void cm_decrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    run_rounds(schedule->subkeys + COLUMNS * CM_ROUNDS, -1, unmix, inverse_sbox, in, out);
}
#endif
