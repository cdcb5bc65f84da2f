/* Rijndael's rounds as four look-ups a column. Decryption has the same shape, with unmixed subkeys. */

/* `direction` is 1 to encrypt and -1 to decrypt: the way that the rows shift and the subkeys are read. */
CM_INLINE void run_rounds(const uint32_t *subkey, int direction, const uint32_t (*table)[256], const uint8_t *box,
                          const uint8_t *in, uint8_t *out) {
#define SHIFTED(row) CM_BYTE(state[(unsigned)(COLUMNS + c + direction * ROW_SHIFT(row)) % COLUMNS], row)
#define LOOK_UP(row) CM_READ(table[row][SHIFTED(row)])
    uint32_t state[COLUMNS], next[COLUMNS];
    CM_UNROLL for (int c = 0; c < COLUMNS; c++) state[c] = cm_load_le32(in + 4 * c) ^ subkey[c];
    CM_UNROLL_ROUNDS for (int round = 1; round < CM_ROUNDS; round++) {
        subkey += direction * COLUMNS;
        CM_UNROLL for (int c = 0; c < COLUMNS; c++)
            next[c] = cm_group32(cm_group32(subkey[c] ^ LOOK_UP(0)) ^ LOOK_UP(3)) ^ cm_group32(LOOK_UP(1) ^ LOOK_UP(2));
        CM_UNROLL for (int c = 0; c < COLUMNS; c++) state[c] = next[c];
    }
    subkey += direction * COLUMNS;
    CM_UNROLL for (int c = 0; c < COLUMNS; c++)
        cm_store_le32(out + 4 * c, subkey[c] ^ substitute(box, SHIFTED(0), SHIFTED(1), SHIFTED(2), SHIFTED(3)));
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
