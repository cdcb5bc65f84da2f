/* Twofish's keyed S-boxes as byte permutes, and the products of the MDS matrix as GFNI's bit matrices. */

struct keyed_boxes {
    uint8_t outputs[4][256];
};

/* In each column of the MDS matrix one row has the coefficient 1, so the portable tables hold the bare outputs. */
CM_INLINE void make_boxes(struct keyed_boxes *boxes, const struct portable_schedule *portable, const uint8_t *key) {
    (void)key;
    CM_EACH(j, 4) {
        for (int x = 0; x < 256; x += CM_VECTOR_WORDS)
            cm_store_low_bytes(&boxes->outputs[j][x], cm_load(&portable->boxes[j][x]) >> 8 * (-j & 3));
    }
}

/* Byte 7 - i of the matrix selects the bits whose sum is bit i of the product. The compiler works it out. */
CM_INLINE cm_vector multiply(int coefficient, cm_vector y) {
    uint64_t matrix = 0;
    CM_EACH(j, 8) CM_EACH(i, 8) matrix |= (uint64_t)(times(coefficient, 1u << j) >> i & 1) << (8 * (7 - i) + j);
    return (cm_vector)_mm512_gf2p8affine_epi64_epi8((cm_native)y, _mm512_set1_epi64((long long)matrix), 0);
}

CM_INLINE void multiples(const struct keyed_boxes *boxes, cm_vector planes[4][2], cm_vector y[4][2][COEFFICIENTS]) {
    CM_EACH(j, 4) CM_EACH(word, 2) y[j][word][BY_01] = cm_look_up(boxes->outputs[j], planes[j][word]);
    CM_EACH(j, 4) CM_EACH(word, 2) {
        y[j][word][BY_5B] = multiply(BY_5B, y[j][word][BY_01]);
        y[j][word][BY_EF] = multiply(BY_EF, y[j][word][BY_01]);
    }
}
