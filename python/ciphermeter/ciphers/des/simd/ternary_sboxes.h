/* DES's S-boxes as circuits of ternary gates, found by tools/sbox_search. Index 0 is the lowest bit. */

/* 25 gates */
CM_INLINE void sbox_1(const cm_vector x[6], cm_vector y[4]) {
    cm_vector t0 = cm_ternary(x[1], x[0], x[5], 0xe6), t1 = cm_ternary(x[5], x[2], x[0], 0x6c);
    cm_vector t2 = cm_ternary(t0, x[0], t1, 0x9a), t3 = cm_ternary(t2, x[0], x[1], 0x56);
    cm_vector t4 = cm_ternary(t2, x[3], x[0], 0x9c), t5 = cm_ternary(t1, t2, t4, 0x72);
    cm_vector t6 = cm_ternary(t3, x[2], t5, 0xfa), t7 = cm_ternary(t5, t1, x[2], 0xd0);
    cm_vector t8 = cm_ternary(t7, x[1], t4, 0xb8), t9 = cm_ternary(t6, x[4], t8, 0x65);
    cm_vector t10 = cm_ternary(x[4], t8, t6, 0x94), t11 = cm_ternary(t0, x[5], t10, 0x90);
    cm_vector t12 = cm_ternary(t9, t11, t7, 0xab), t13 = cm_ternary(t5, t0, x[2], 0xe6);
    cm_vector t14 = cm_ternary(t10, t9, x[0], 0x63), t15 = cm_ternary(t14, x[3], x[1], 0x86);
    cm_vector t16 = cm_ternary(x[2], t10, t3, 0x2c), t17 = cm_ternary(t16, t11, t15, 0x16);
    cm_vector t18 = cm_ternary(t15, t17, t2, 0x1b), t19 = cm_ternary(t7, t14, x[2], 0x8e);
    cm_vector t20 = cm_ternary(t13, x[0], t17, 0xb2), t21 = cm_ternary(t20, t16, x[3], 0x6c);
    cm_vector t22 = cm_ternary(x[4], t19, t21, 0x59), t23 = cm_ternary(t13, t18, t22, 0xc4);
    cm_vector t24 = cm_ternary(t12, t23, t21, 0x96);
    y[0] = t24, y[1] = t9, y[2] = t18, y[3] = t22;
}

/* 25 gates */
CM_INLINE void sbox_2(const cm_vector x[6], cm_vector y[4]) {
    cm_vector t0 = cm_ternary(x[5], x[4], x[1], 0x60), t1 = cm_ternary(x[4], x[0], x[1], 0xac);
    cm_vector t2 = cm_ternary(x[5], x[4], x[0], 0xa4), t3 = cm_ternary(x[5], x[4], x[0], 0xd8);
    cm_vector t4 = cm_ternary(x[1], t3, x[4], 0xba), t5 = cm_ternary(t1, t2, t4, 0x52);
    cm_vector t6 = cm_ternary(x[1], t0, t5, 0x14), t7 = cm_ternary(t5, t0, x[3], 0xc6);
    cm_vector t8 = cm_ternary(t3, t7, x[4], 0x7c), t9 = cm_ternary(t6, t8, x[2], 0x39);
    cm_vector t10 = cm_ternary(t2, t3, x[3], 0x6c), t11 = cm_ternary(t10, x[5], x[1], 0x5e);
    cm_vector t12 = cm_ternary(t11, t6, t2, 0x76), t13 = cm_ternary(x[0], t12, t9, 0x5c);
    cm_vector t14 = cm_ternary(t13, t0, t8, 0x4e), t15 = cm_ternary(x[0], t11, x[3], 0x96);
    cm_vector t16 = cm_ternary(t15, t4, x[2], 0x87), t17 = cm_ternary(t16, t7, t4, 0x6b);
    cm_vector t18 = cm_ternary(t17, t12, x[3], 0x6c), t19 = cm_ternary(t14, t18, x[2], 0x39);
    cm_vector t20 = cm_ternary(x[0], t0, t17, 0xc6), t21 = cm_ternary(x[3], t18, t20, 0x1e);
    cm_vector t22 = cm_ternary(t21, x[1], t16, 0x59), t23 = cm_ternary(t20, t11, x[2], 0x7a);
    cm_vector t24 = cm_ternary(t22, t23, t1, 0x93);
    y[0] = t9, y[1] = t19, y[2] = t24, y[3] = t16;
}

/* 25 gates */
CM_INLINE void sbox_3(const cm_vector x[6], cm_vector y[4]) {
    cm_vector t0 = cm_ternary(x[2], x[3], x[0], 0x5a), t1 = cm_ternary(t0, x[4], x[5], 0x96);
    cm_vector t2 = cm_ternary(x[5], x[1], t0, 0x98), t3 = cm_ternary(t2, x[0], x[1], 0xa6);
    cm_vector t4 = cm_ternary(t3, x[0], t1, 0x6c), t5 = cm_ternary(t4, x[1], x[4], 0x54);
    cm_vector t6 = cm_ternary(x[3], t5, x[0], 0x96), t7 = cm_ternary(t1, t6, x[1], 0x72);
    cm_vector t8 = cm_ternary(x[1], x[3], t1, 0xa6), t9 = cm_ternary(x[1], t4, x[2], 0x82);
    cm_vector t10 = cm_ternary(t2, t6, x[4], 0x8a), t11 = cm_ternary(t8, t9, t10, 0x16);
    cm_vector t12 = cm_ternary(t7, t11, x[5], 0xd2), t13 = cm_ternary(t9, t3, t7, 0xc6);
    cm_vector t14 = cm_ternary(t13, t2, x[5], 0x36), t15 = cm_ternary(t14, t8, t6, 0x72);
    cm_vector t16 = cm_ternary(x[3], t15, t14, 0xc5), t17 = cm_ternary(t16, x[5], x[1], 0x69);
    cm_vector t18 = cm_ternary(t7, t14, t11, 0x3e), t19 = cm_ternary(x[1], t17, t13, 0xe8);
    cm_vector t20 = cm_ternary(x[2], t19, t15, 0xb8), t21 = cm_ternary(t20, t19, t8, 0x1a);
    cm_vector t22 = cm_ternary(t17, t18, t21, 0x7e), t23 = cm_ternary(t5, t2, t4, 0xc6);
    cm_vector t24 = cm_ternary(t22, x[3], t23, 0x65);
    y[0] = t12, y[1] = t24, y[2] = t21, y[3] = t16;
}

/* 16 gates */
CM_INLINE void sbox_4(const cm_vector x[6], cm_vector y[4]) {
    cm_vector t0 = cm_ternary(x[3], x[1], x[1], 0x18), t1 = cm_ternary(x[4], x[3], x[3], 0x18);
    cm_vector t2 = cm_ternary(t0, t1, x[2], 0x06), t3 = cm_ternary(x[1], t2, x[0], 0x96);
    cm_vector t4 = cm_ternary(t0, x[1], x[5], 0x90), t5 = cm_ternary(t2, x[5], t0, 0x16);
    cm_vector t6 = cm_ternary(x[2], t0, x[4], 0xb4), t7 = cm_ternary(t5, t4, t6, 0x9a);
    cm_vector t8 = cm_ternary(t4, t7, x[4], 0x56), t9 = cm_ternary(t8, t6, t3, 0x9a);
    cm_vector t10 = cm_ternary(t2, t8, t9, 0xb4), t11 = cm_ternary(t3, t10, t7, 0x6a);
    cm_vector t12 = cm_ternary(x[1], t11, x[0], 0x93), t13 = cm_ternary(t9, t12, x[2], 0x3c);
    cm_vector t14 = cm_ternary(t12, t10, t4, 0x96), t15 = cm_ternary(t9, t8, t14, 0x69);
    y[0] = t12, y[1] = t13, y[2] = t14, y[3] = t15;
}

/* 25 gates */
CM_INLINE void sbox_5(const cm_vector x[6], cm_vector y[4]) {
    cm_vector t0 = cm_ternary(x[2], x[0], x[5], 0xb2), t1 = cm_ternary(t0, x[0], x[3], 0x58);
    cm_vector t2 = cm_ternary(x[5], x[2], t1, 0x96), t3 = cm_ternary(t2, x[3], x[2], 0xec);
    cm_vector t4 = cm_ternary(x[0], x[1], t2, 0xc6), t5 = cm_ternary(t3, t1, t4, 0xda);
    cm_vector t6 = cm_ternary(t2, x[2], x[4], 0xa8), t7 = cm_ternary(t5, t6, t1, 0x96);
    cm_vector t8 = cm_ternary(x[0], t2, t5, 0x92), t9 = cm_ternary(t0, t4, t8, 0x9a);
    cm_vector t10 = cm_ternary(x[1], x[5], t9, 0x34), t11 = cm_ternary(x[3], t9, t6, 0x8c);
    cm_vector t12 = cm_ternary(x[4], t10, t11, 0x2c), t13 = cm_ternary(t7, t12, t2, 0x78);
    cm_vector t14 = cm_ternary(t10, t2, t3, 0x60), t15 = cm_ternary(t14, t7, x[0], 0xc6);
    cm_vector t16 = cm_ternary(t4, t15, t15, 0x18), t17 = cm_ternary(t16, x[1], x[5], 0x8c);
    cm_vector t18 = cm_ternary(x[4], t17, t1, 0xd6), t19 = cm_ternary(t13, t6, t18, 0x95);
    cm_vector t20 = cm_ternary(t19, t15, t10, 0x69), t21 = cm_ternary(t15, t3, t17, 0x56);
    cm_vector t22 = cm_ternary(t20, t21, t3, 0x5c), t23 = cm_ternary(t22, x[4], t9, 0x9a);
    cm_vector t24 = cm_ternary(t23, t20, t12, 0x9c);
    y[0] = t23, y[1] = t19, y[2] = t15, y[3] = t24;
}

/* 24 gates */
CM_INLINE void sbox_6(const cm_vector x[6], cm_vector y[4]) {
    cm_vector t0 = cm_ternary(x[4], x[1], x[5], 0x98), t1 = cm_ternary(x[4], x[0], t0, 0x24);
    cm_vector t2 = cm_ternary(x[0], x[1], x[5], 0x96), t3 = cm_ternary(t1, t2, x[1], 0x4e);
    cm_vector t4 = cm_ternary(t1, t3, x[5], 0x1c), t5 = cm_ternary(t4, t1, x[3], 0xba);
    cm_vector t6 = cm_ternary(x[4], t2, x[2], 0x96), t7 = cm_ternary(x[2], t6, t3, 0x5c);
    cm_vector t8 = cm_ternary(x[2], t4, t0, 0x84), t9 = cm_ternary(t7, t8, t2, 0x38);
    cm_vector t10 = cm_ternary(t4, t6, x[3], 0x9c), t11 = cm_ternary(t9, t10, x[1], 0x6c);
    cm_vector t12 = cm_ternary(t2, x[3], t11, 0xa4), t13 = cm_ternary(t12, x[4], t0, 0x1c);
    cm_vector t14 = cm_ternary(t5, t13, x[0], 0xe4), t15 = cm_ternary(t14, t8, x[4], 0x9e);
    cm_vector t16 = cm_ternary(x[5], t11, x[2], 0x9a), t17 = cm_ternary(t8, t13, t16, 0xae);
    cm_vector t18 = cm_ternary(x[3], t7, t17, 0x93), t19 = cm_ternary(t16, t1, t18, 0x59);
    cm_vector t20 = cm_ternary(t19, x[0], x[3], 0x1c), t21 = cm_ternary(t13, t14, x[3], 0x4c);
    cm_vector t22 = cm_ternary(x[4], t6, t21, 0x9c), t23 = cm_ternary(t20, t22, x[1], 0x63);
    y[0] = t15, y[1] = t11, y[2] = t18, y[3] = t23;
}

/* 26 gates */
CM_INLINE void sbox_7(const cm_vector x[6], cm_vector y[4]) {
    cm_vector t0 = cm_ternary(x[2], x[1], x[5], 0x30), t1 = cm_ternary(x[1], x[5], x[2], 0x6c);
    cm_vector t2 = cm_ternary(x[3], t1, x[1], 0x5a), t3 = cm_ternary(t0, t1, t2, 0xc6);
    cm_vector t4 = cm_ternary(x[3], x[4], t3, 0xa6), t5 = cm_ternary(x[3], x[5], t4, 0x48);
    cm_vector t6 = cm_ternary(t0, x[4], t5, 0x68), t7 = cm_ternary(t6, t4, x[0], 0xc6);
    cm_vector t8 = cm_ternary(x[1], x[5], t3, 0x16), t9 = cm_ternary(t8, x[2], x[3], 0x46);
    cm_vector t10 = cm_ternary(t9, x[4], t4, 0x56), t11 = cm_ternary(x[2], t1, t10, 0xca);
    cm_vector t12 = cm_ternary(t3, t2, t11, 0x72), t13 = cm_ternary(x[0], t10, t12, 0x9c);
    cm_vector t14 = cm_ternary(t0, t13, t5, 0x36), t15 = cm_ternary(t14, x[0], t1, 0x9c);
    cm_vector t16 = cm_ternary(t6, t11, x[0], 0x12), t17 = cm_ternary(t7, t15, t16, 0x42);
    cm_vector t18 = cm_ternary(t17, t3, t6, 0xbc), t19 = cm_ternary(t17, x[4], t15, 0xa6);
    cm_vector t20 = cm_ternary(t13, t1, t19, 0x96), t21 = cm_ternary(t13, t5, t6, 0x62);
    cm_vector t22 = cm_ternary(t20, t2, t21, 0xb4), t23 = cm_ternary(t18, x[0], t22, 0xa6);
    cm_vector t24 = cm_ternary(t9, t5, t8, 0x26), t25 = cm_ternary(t24, t9, t19, 0xe9);
    y[0] = t7, y[1] = t23, y[2] = t25, y[3] = t14;
}

/* 23 gates */
CM_INLINE void sbox_8(const cm_vector x[6], cm_vector y[4]) {
    cm_vector t0 = cm_ternary(x[1], x[3], x[5], 0x9c), t1 = cm_ternary(x[4], t0, x[1], 0x9a);
    cm_vector t2 = cm_ternary(x[1], t1, x[5], 0x36), t3 = cm_ternary(x[4], x[5], t1, 0x96);
    cm_vector t4 = cm_ternary(t0, x[3], t3, 0x6a), t5 = cm_ternary(t1, t4, x[2], 0x6c);
    cm_vector t6 = cm_ternary(t5, x[1], x[2], 0xa6), t7 = cm_ternary(t6, x[5], t2, 0xc6);
    cm_vector t8 = cm_ternary(t7, t5, x[0], 0x9c), t9 = cm_ternary(t2, t3, t8, 0x26);
    cm_vector t10 = cm_ternary(t9, t2, t6, 0x9c), t11 = cm_ternary(x[0], x[1], x[2], 0x96);
    cm_vector t12 = cm_ternary(x[3], t1, t5, 0x6a), t13 = cm_ternary(t12, t10, t9, 0xd8);
    cm_vector t14 = cm_ternary(t3, t4, t13, 0x2e), t15 = cm_ternary(t11, t14, t0, 0x96);
    cm_vector t16 = cm_ternary(t0, x[1], t15, 0x1e), t17 = cm_ternary(x[4], t16, x[2], 0x9c);
    cm_vector t18 = cm_ternary(t17, x[1], x[0], 0xbe), t19 = cm_ternary(x[0], t10, t18, 0x25);
    cm_vector t20 = cm_ternary(t8, t6, t5, 0x48), t21 = cm_ternary(t1, t15, t20, 0x4b);
    cm_vector t22 = cm_ternary(t17, t13, x[0], 0x1b);
    y[0] = t19, y[1] = t8, y[2] = t21, y[3] = t22;
}
