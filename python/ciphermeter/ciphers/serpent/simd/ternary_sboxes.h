/* Serpent's S-boxes as circuits of ternary gates, found by tools/sbox_search. Index 0 is the lowest bit. */

/* 7 gates */
CM_INLINE void sbox_0(const cm_vector x[4], cm_vector y[4]) {
    cm_vector t0 = cm_ternary(x[1], x[3], x[0], 0xca), t1 = cm_ternary(x[2], t0, x[1], 0xa6);
    cm_vector t2 = cm_ternary(x[0], t1, x[3], 0x96), t3 = cm_ternary(x[2], t2, t2, 0x18);
    cm_vector t4 = cm_ternary(t1, t0, t3, 0xb1), t5 = cm_ternary(t0, t3, t1, 0x1d);
    cm_vector t6 = cm_ternary(t0, t1, t3, 0xca);
    y[0] = t4, y[1] = t5, y[2] = t2, y[3] = t6;
}

/* 7 gates */
CM_INLINE void sbox_1(const cm_vector x[4], cm_vector y[4]) {
    cm_vector t0 = cm_ternary(x[2], x[0], x[1], 0xd2), t1 = cm_ternary(x[1], x[3], x[0], 0xe2);
    cm_vector t2 = cm_ternary(x[3], t0, t1, 0xc3), t3 = cm_ternary(t2, t1, x[0], 0xa9);
    cm_vector t4 = cm_ternary(x[1], x[3], t3, 0x65), t5 = cm_ternary(t0, t4, t1, 0x96);
    cm_vector t6 = cm_ternary(t4, t5, t1, 0x65);
    y[0] = t6, y[1] = t4, y[2] = t2, y[3] = t5;
}

/* 7 gates */
CM_INLINE void sbox_2(const cm_vector x[4], cm_vector y[4]) {
    cm_vector t0 = cm_ternary(x[0], x[2], x[3], 0x6a), t1 = cm_ternary(x[1], t0, x[2], 0x96);
    cm_vector t2 = cm_ternary(t0, x[1], x[2], 0xca), t3 = cm_ternary(x[2], x[3], x[0], 0x5a);
    cm_vector t4 = cm_ternary(t0, t3, x[1], 0x39), t5 = cm_ternary(t2, t4, t0, 0xa9);
    cm_vector t6 = cm_ternary(t5, t4, t2, 0x9a);
    y[0] = t1, y[1] = t6, y[2] = t5, y[3] = t4;
}

/* 8 gates */
CM_INLINE void sbox_3(const cm_vector x[4], cm_vector y[4]) {
    cm_vector t0 = cm_ternary(x[1], x[3], x[0], 0x4e), t1 = cm_ternary(x[3], x[0], x[1], 0x6a);
    cm_vector t2 = cm_ternary(x[2], t1, t0, 0x36), t3 = cm_ternary(x[0], t0, t2, 0x98);
    cm_vector t4 = cm_ternary(x[2], t3, t2, 0x3c), t5 = cm_ternary(t4, t0, x[0], 0x96);
    cm_vector t6 = cm_ternary(t0, t2, t5, 0xa6), t7 = cm_ternary(t6, t4, t0, 0x9a);
    y[0] = t7, y[1] = t6, y[2] = t4, y[3] = t2;
}

/* 7 gates */
CM_INLINE void sbox_4(const cm_vector x[4], cm_vector y[4]) {
    cm_vector t0 = cm_ternary(x[0], x[2], x[3], 0xc6), t1 = cm_ternary(x[1], t0, x[0], 0x9a);
    cm_vector t2 = cm_ternary(t1, x[3], t0, 0x96), t3 = cm_ternary(t0, x[1], t2, 0x87);
    cm_vector t4 = cm_ternary(x[3], t2, t3, 0x94), t5 = cm_ternary(x[1], t4, t2, 0x36);
    cm_vector t6 = cm_ternary(t5, t1, t3, 0xc9);
    y[0] = t3, y[1] = t5, y[2] = t6, y[3] = t2;
}

/* 7 gates */
CM_INLINE void sbox_5(const cm_vector x[4], cm_vector y[4]) {
    cm_vector t0 = cm_ternary(x[1], x[0], x[2], 0x9a), t1 = cm_ternary(x[3], t0, x[1], 0x9a);
    cm_vector t2 = cm_ternary(t0, t1, x[0], 0x69), t3 = cm_ternary(t0, t2, x[3], 0x2d);
    cm_vector t4 = cm_ternary(t1, t2, t0, 0x83), t5 = cm_ternary(x[3], t4, x[3], 0x81);
    cm_vector t6 = cm_ternary(t3, t5, t1, 0x59);
    y[0] = t3, y[1] = t2, y[2] = t6, y[3] = t5;
}

/* 7 gates */
CM_INLINE void sbox_6(const cm_vector x[4], cm_vector y[4]) {
    cm_vector t0 = cm_ternary(x[2], x[0], x[3], 0x78), t1 = cm_ternary(x[1], x[2], t0, 0xa5);
    cm_vector t2 = cm_ternary(t1, x[0], x[3], 0x2b), t3 = cm_ternary(x[3], x[0], x[1], 0x16);
    cm_vector t4 = cm_ternary(t2, t3, x[2], 0x93), t5 = cm_ternary(t3, x[2], t2, 0xe1);
    cm_vector t6 = cm_ternary(t0, t4, t5, 0xd2);
    y[0] = t4, y[1] = t1, y[2] = t5, y[3] = t6;
}

/* 8 gates */
CM_INLINE void sbox_7(const cm_vector x[4], cm_vector y[4]) {
    cm_vector t0 = cm_ternary(x[1], x[3], x[2], 0x5a), t1 = cm_ternary(t0, x[2], x[3], 0x6a);
    cm_vector t2 = cm_ternary(x[0], t0, t1, 0x9c), t3 = cm_ternary(t1, x[0], t2, 0x34);
    cm_vector t4 = cm_ternary(x[3], x[2], t3, 0x56), t5 = cm_ternary(t4, t1, t2, 0x27);
    cm_vector t6 = cm_ternary(t2, t1, t4, 0x5c), t7 = cm_ternary(t3, t6, x[1], 0x5a);
    y[0] = t5, y[1] = t7, y[2] = t6, y[3] = t2;
}

/* 7 gates */
CM_INLINE void inverse_0(const cm_vector x[4], cm_vector y[4]) {
    cm_vector t0 = cm_ternary(x[2], x[1], x[0], 0x1e), t1 = cm_ternary(x[1], x[3], x[0], 0x74);
    cm_vector t2 = cm_ternary(x[1], t0, t1, 0xb4), t3 = cm_ternary(x[3], x[2], t0, 0xa5);
    cm_vector t4 = cm_ternary(t2, x[0], t3, 0x96), t5 = cm_ternary(t4, t0, t1, 0x96);
    cm_vector t6 = cm_ternary(t1, t0, t5, 0x8d);
    y[0] = t5, y[1] = t6, y[2] = t3, y[3] = t4;
}

/* 7 gates */
CM_INLINE void inverse_1(const cm_vector x[4], cm_vector y[4]) {
    cm_vector t0 = cm_ternary(x[1], x[0], x[3], 0xc6), t1 = cm_ternary(x[3], t0, x[1], 0x2e);
    cm_vector t2 = cm_ternary(x[3], t0, x[1], 0x96), t3 = cm_ternary(t0, x[0], x[2], 0x5a);
    cm_vector t4 = cm_ternary(t1, t2, t3, 0x1b), t5 = cm_ternary(t2, t1, t3, 0x4e);
    cm_vector t6 = cm_ternary(t5, t4, t0, 0x65);
    y[0] = t4, y[1] = t5, y[2] = t6, y[3] = t3;
}

/* 7 gates */
CM_INLINE void inverse_2(const cm_vector x[4], cm_vector y[4]) {
    cm_vector t0 = cm_ternary(x[1], x[3], x[2], 0x74), t1 = cm_ternary(x[3], t0, x[0], 0x78);
    cm_vector t2 = cm_ternary(t1, x[1], x[0], 0x3c), t3 = cm_ternary(x[2], t2, x[3], 0x36);
    cm_vector t4 = cm_ternary(t0, x[0], t3, 0x69), t5 = cm_ternary(t1, t4, t0, 0x4b);
    cm_vector t6 = cm_ternary(t0, t5, t4, 0x87);
    y[0] = t5, y[1] = t3, y[2] = t4, y[3] = t6;
}

/* 8 gates */
CM_INLINE void inverse_3(const cm_vector x[4], cm_vector y[4]) {
    cm_vector t0 = cm_ternary(x[0], x[3], x[2], 0x3e), t1 = cm_ternary(x[0], x[2], x[1], 0x6e);
    cm_vector t2 = cm_ternary(x[1], x[3], t1, 0x2c), t3 = cm_ternary(t0, t2, t1, 0x38);
    cm_vector t4 = cm_ternary(t3, x[2], x[0], 0x4a), t5 = cm_ternary(t4, t0, t1, 0x94);
    cm_vector t6 = cm_ternary(t1, t4, x[3], 0xd2), t7 = cm_ternary(x[1], t0, t5, 0xc6);
    y[0] = t5, y[1] = t6, y[2] = t7, y[3] = t3;
}

/* 7 gates */
CM_INLINE void inverse_4(const cm_vector x[4], cm_vector y[4]) {
    cm_vector t0 = cm_ternary(x[2], x[0], x[3], 0x5e), t1 = cm_ternary(x[0], x[1], t0, 0x9a);
    cm_vector t2 = cm_ternary(x[3], t1, x[0], 0x6a), t3 = cm_ternary(x[0], x[2], x[1], 0x36);
    cm_vector t4 = cm_ternary(t1, t2, t3, 0x95), t5 = cm_ternary(x[3], t2, t3, 0x96);
    cm_vector t6 = cm_ternary(t5, t4, t2, 0x65);
    y[0] = t4, y[1] = t1, y[2] = t6, y[3] = t5;
}

/* 7 gates */
CM_INLINE void inverse_5(const cm_vector x[4], cm_vector y[4]) {
    cm_vector t0 = cm_ternary(x[3], x[0], x[2], 0x9a), t1 = cm_ternary(x[0], x[2], x[1], 0x46);
    cm_vector t2 = cm_ternary(x[3], x[0], t1, 0x95), t3 = cm_ternary(x[1], t2, x[0], 0x59);
    cm_vector t4 = cm_ternary(t0, t3, x[1], 0x96), t5 = cm_ternary(t0, t2, t3, 0x4b);
    cm_vector t6 = cm_ternary(t5, t4, t3, 0x9a);
    y[0] = t4, y[1] = t5, y[2] = t6, y[3] = t2;
}

/* 7 gates */
CM_INLINE void inverse_6(const cm_vector x[4], cm_vector y[4]) {
    cm_vector t0 = cm_ternary(x[0], x[3], x[2], 0x2e), t1 = cm_ternary(x[1], x[2], x[0], 0xd2);
    cm_vector t2 = cm_ternary(x[3], t1, x[0], 0x3c), t3 = cm_ternary(x[1], t0, t2, 0x35);
    cm_vector t4 = cm_ternary(x[0], x[2], t2, 0x69), t5 = cm_ternary(t0, t4, t1, 0x95);
    cm_vector t6 = cm_ternary(t0, x[1], t2, 0x47);
    y[0] = t3, y[1] = t4, y[2] = t5, y[3] = t6;
}

/* 8 gates */
CM_INLINE void inverse_7(const cm_vector x[4], cm_vector y[4]) {
    cm_vector t0 = cm_ternary(x[0], x[2], x[3], 0x4e), t1 = cm_ternary(x[2], x[3], x[0], 0x6a);
    cm_vector t2 = cm_ternary(t0, x[1], t1, 0x59), t3 = cm_ternary(x[3], t2, x[2], 0xd9);
    cm_vector t4 = cm_ternary(t3, x[1], t1, 0xc7), t5 = cm_ternary(t2, x[3], t4, 0x96);
    cm_vector t6 = cm_ternary(t1, t0, t5, 0xa6), t7 = cm_ternary(t4, t0, t6, 0xc6);
    y[0] = t2, y[1] = t4, y[2] = t6, y[3] = t7;
}
