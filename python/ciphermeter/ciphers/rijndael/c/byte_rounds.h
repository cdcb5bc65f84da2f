/* Rijndael's rounds on bytes, with no table but the S-box. */

static void add_subkey(uint8_t *to, const uint8_t *from, const uint32_t *subkey) {
    for (uint8_t c = 0; c < COLUMNS; c++, to += 4, from += 4) {
        uint32_t column = *subkey++;
        to[0] = from[0] ^ CM_BYTE(column, 0), to[1] = from[1] ^ CM_BYTE(column, 1);
        to[2] = from[2] ^ CM_BYTE(column, 2), to[3] = from[3] ^ CM_BYTE(column, 3);
    }
}

/* One column of `shifted`: the S-box's outputs for the bytes of `out` that shift there. */
#define MOVE(c, row, box, direction) shifted[4 * c + row] = CM_READ(box[out[4 * ORIGIN(c, row, direction) + row]])
#define FORWARDS(c) MOVE(c, 0, sbox, 1), MOVE(c, 1, sbox, 1), MOVE(c, 2, sbox, 1), MOVE(c, 3, sbox, 1)
#define BACKWARDS(c) \
    MOVE(c, 0, inverse_sbox, -1), MOVE(c, 1, inverse_sbox, -1), \
    MOVE(c, 2, inverse_sbox, -1), MOVE(c, 3, inverse_sbox, -1)

static void mix_columns(uint8_t *state) {
    for (uint8_t column = 0; column < COLUMNS; column++, state += 4) {
        uint8_t a = state[0], b = state[1], c = state[2], d = state[3], sum = a ^ b ^ c ^ d;
        state[0] = a ^ sum ^ times_2(a ^ b), state[1] = b ^ sum ^ times_2(b ^ c);
        state[2] = c ^ sum ^ times_2(c ^ d), state[3] = d ^ sum ^ times_2(d ^ a);
    }
}

#if CM_ENCRYPT
void cm_encrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    uint8_t shifted[CM_BLOCK_BYTES];
    add_subkey(out, in, schedule->subkeys);
    for (int round = 1; round <= CM_ROUNDS; round++) {
        EACH_COLUMN(FORWARDS);
        if (round < CM_ROUNDS) mix_columns(shifted);
        add_subkey(out, shifted, schedule->subkeys + COLUMNS * round);
    }
}
#endif

#if CM_DECRYPT
void cm_setup_decrypt(struct cm_schedule *schedule, const uint8_t *key) { expand_key(schedule->subkeys, key); }

/* The inverse mix is the mix after a product with (5, 0, 4, 0). */
static void unmix_columns(uint8_t *state) {
    for (uint8_t *column = state; column < state + CM_BLOCK_BYTES; column += 4) {
        uint8_t even = times_2(times_2(column[0] ^ column[2])), odd = times_2(times_2(column[1] ^ column[3]));
        column[0] ^= even, column[1] ^= odd, column[2] ^= even, column[3] ^= odd;
    }
    mix_columns(state);
}

void cm_decrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    uint8_t shifted[CM_BLOCK_BYTES];
    add_subkey(out, in, schedule->subkeys + COLUMNS * CM_ROUNDS);
    for (int round = CM_ROUNDS - 1; round >= 0; round--) {
        EACH_COLUMN(BACKWARDS);
        add_subkey(out, shifted, schedule->subkeys + COLUMNS * round);
        if (round > 0) unmix_columns(out);
    }
}
#endif
