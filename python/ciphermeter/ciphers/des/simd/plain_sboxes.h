/* DES's S-boxes as circuits of plain gates, found by tools/sbox_search. Index 0 is the lowest bit. */

enum { sbox_1_flips = 1 };
/* 46 gates */
CM_INLINE void sbox_1(const cm_vector x[6], cm_vector y[4]) {
    cm_vector t0 = x[4] | x[3], t1 = t0 & x[0], t2 = t1 & ~x[2], t3 = x[5] ^ x[2], t4 = t3 & ~x[3], t5 = t2 & ~t4;
    cm_vector t6 = t5 ^ x[5], t7 = x[3] & ~t3, t8 = t6 & t7, t9 = t8 ^ t4, t10 = x[0] ^ t9, t11 = t10 & ~t5;
    cm_vector t12 = x[2] & t11, t13 = t11 ^ t7, t14 = t13 ^ x[4], t15 = t14 ^ t3, t16 = t15 | t7, t17 = x[1] ^ t16;
    cm_vector t18 = t17 | t10, t19 = t18 & x[1], t20 = t14 ^ t19, t21 = x[4] | x[1], t22 = t21 & x[5];
    cm_vector t23 = t22 & ~t20, t24 = t12 ^ t23, t25 = t9 ^ x[1], t26 = t24 & ~t25, t27 = t6 ^ t17;
    cm_vector t28 = t26 ^ t27, t29 = t28 ^ t14, t30 = t22 & ~t24, t31 = t16 ^ t30, t32 = x[0] | t31;
    cm_vector t33 = t32 & ~t29, t34 = t5 & t14, t35 = t33 & ~t34, t36 = t31 & ~x[4], t37 = t36 & ~t4;
    cm_vector t38 = t22 & t37, t39 = t25 ^ t37, t40 = t38 ^ t39, t41 = t35 ^ t40, t42 = x[4] ^ t41;
    cm_vector t43 = t20 | t34, t44 = t14 & ~t20, t45 = t39 ^ t44;
    y[0] = t42, y[1] = t43, y[2] = t45, y[3] = t28;
}

enum { sbox_2_flips = 19 };
/* 42 gates */
CM_INLINE void sbox_2(const cm_vector x[6], cm_vector y[4]) {
    cm_vector t0 = x[0] ^ x[4], t1 = x[1] ^ t0, t2 = t1 & x[5], t3 = t0 & ~t2, t4 = x[0] & ~t3, t5 = x[3] | x[1];
    cm_vector t6 = t5 & ~x[0], t7 = t4 ^ t6, t8 = t7 & x[2], t9 = t1 & ~x[0], t10 = t9 ^ t6, t11 = t10 & ~t8;
    cm_vector t12 = x[3] & ~t3, t13 = t8 | x[1], t14 = x[3] & ~t4, t15 = t0 & ~t14, t16 = x[1] & t8;
    cm_vector t17 = t16 ^ x[5], t18 = t15 ^ t17, t19 = t13 ^ t18, t20 = t19 & ~t10, t21 = t20 | t1;
    cm_vector t22 = t21 & t17, t23 = t12 ^ t22, t24 = x[2] ^ t23, t25 = t18 & ~x[0], t26 = t24 & ~t25;
    cm_vector t27 = t24 ^ t2, t28 = t27 ^ t6, t29 = t25 ^ t24, t30 = x[1] ^ t29, t31 = t28 | t30, t32 = t31 ^ x[4];
    cm_vector t33 = t26 ^ t32, t34 = t33 ^ t20, t35 = t11 ^ t34, t36 = t20 & ~t33, t37 = x[5] & ~x[3];
    cm_vector t38 = t33 ^ t37, t39 = t38 & ~x[0], t40 = t39 ^ t28, t41 = t36 ^ t40;
    y[0] = t35, y[1] = t41, y[2] = t19, y[3] = t30;
}

enum { sbox_3_flips = 2 };
/* 46 gates */
CM_INLINE void sbox_3(const cm_vector x[6], cm_vector y[4]) {
    cm_vector t0 = x[0] ^ x[5], t1 = x[1] & ~t0, t2 = x[3] ^ x[2], t3 = x[4] ^ t2, t4 = t3 ^ t1, t5 = x[5] | x[3];
    cm_vector t6 = t4 | t5, t7 = t6 & x[4], t8 = x[0] & x[2], t9 = t0 ^ x[3], t10 = t2 & ~x[1], t11 = t9 ^ t10;
    cm_vector t12 = t11 ^ t3, t13 = t12 ^ x[1], t14 = t0 & ~t10, t15 = t13 ^ t14, t16 = t8 & ~t15, t17 = t7 ^ t16;
    cm_vector t18 = t1 | t17, t19 = t18 & ~x[0], t20 = t19 ^ t17, t21 = t20 & t14, t22 = t18 & ~t21;
    cm_vector t23 = t22 & ~x[2], t24 = x[1] ^ t9, t25 = t23 ^ t24, t26 = t9 & ~t3, t27 = t5 & x[0];
    cm_vector t28 = t17 ^ t11, t29 = x[2] & ~x[1], t30 = t13 & ~t29, t31 = t28 ^ t30, t32 = t27 ^ t31;
    cm_vector t33 = t32 & ~t16, t34 = t20 & x[3], t35 = t33 ^ t34, t36 = t26 ^ t35, t37 = t25 | t36;
    cm_vector t38 = t0 ^ t37, t39 = t38 & ~t19, t40 = t39 | t29, t41 = x[5] & ~t40, t42 = t41 ^ t12;
    cm_vector t43 = t35 | t36, t44 = t43 & ~x[4], t45 = t44 ^ t25;
    y[0] = t42, y[1] = t36, y[2] = t28, y[3] = t45;
}

enum { sbox_4_flips = 8 };
/* 33 gates */
CM_INLINE void sbox_4(const cm_vector x[6], cm_vector y[4]) {
    cm_vector t0 = x[1] ^ x[2], t1 = x[1] ^ x[3], t2 = t0 | x[3], t3 = t2 ^ x[4], t4 = t3 | x[3], t5 = t0 ^ t4;
    cm_vector t6 = t1 | t5, t7 = t6 & ~t3, t8 = x[0] ^ t7, t9 = t0 ^ t8, t10 = x[2] ^ t6, t11 = t10 & x[5];
    cm_vector t12 = t9 ^ t11, t13 = t12 & x[0], t14 = t3 & x[4], t15 = t14 ^ x[5], t16 = t15 ^ t6;
    cm_vector t17 = t16 ^ x[4], t18 = t4 & t17, t19 = t18 | t1, t20 = t11 | t17, t21 = t19 & t20, t22 = t13 ^ t21;
    cm_vector t23 = t12 ^ t22, t24 = t19 & x[5], t25 = t10 | t24, t26 = t25 ^ t7, t27 = t9 & ~t26;
    cm_vector t28 = t19 & ~t25, t29 = t16 ^ t28, t30 = t27 ^ t29, t31 = t25 ^ t30, t32 = t31 ^ t8;
    y[0] = t23, y[1] = t22, y[2] = t30, y[3] = t32;
}

enum { sbox_5_flips = 19 };
/* 47 gates */
CM_INLINE void sbox_5(const cm_vector x[6], cm_vector y[4]) {
    cm_vector t0 = x[5] ^ x[1], t1 = x[0] & x[3], t2 = t1 | x[5], t3 = x[3] & ~t2, t4 = t3 ^ x[2], t5 = t4 ^ x[5];
    cm_vector t6 = t2 ^ x[0], t7 = t5 & ~t6, t8 = x[4] ^ t7, t9 = x[3] ^ t7, t10 = t9 ^ t2, t11 = t10 & ~t8;
    cm_vector t12 = t11 & ~t0, t13 = t6 & ~t8, t14 = t4 | t13, t15 = x[0] & ~t14, t16 = t15 ^ x[3];
    cm_vector t17 = t16 & ~x[1], t18 = t10 & x[1], t19 = x[4] & ~t18, t20 = t19 ^ t5, t21 = t17 ^ t20;
    cm_vector t22 = t21 | t14, t23 = t22 & ~x[3], t24 = t23 ^ t7, t25 = x[0] | t5, t26 = t17 & ~t25;
    cm_vector t27 = t24 ^ t26, t28 = t9 & ~t13, t29 = t5 & ~t28, t30 = x[2] | t29, t31 = t11 ^ t3;
    cm_vector t32 = x[1] & ~t31, t33 = t30 & ~t20, t34 = t6 ^ t33, t35 = t32 ^ t34, t36 = t30 & ~t35;
    cm_vector t37 = x[1] & ~t36, t38 = t27 ^ t37, t39 = t38 & ~t12, t40 = t35 ^ t21, t41 = t28 & t32;
    cm_vector t42 = t40 & ~t41, t43 = t0 & ~t38, t44 = t42 ^ t43, t45 = t39 & ~x[4], t46 = t44 ^ t45;
    y[0] = t39, y[1] = t21, y[2] = t35, y[3] = t46;
}

enum { sbox_6_flips = 16 };
/* 43 gates */
CM_INLINE void sbox_6(const cm_vector x[6], cm_vector y[4]) {
    cm_vector t0 = x[4] | x[3], t1 = x[1] | x[3], t2 = x[5] ^ x[1], t3 = x[2] ^ t2, t4 = t1 & t3, t5 = t0 ^ t4;
    cm_vector t6 = t5 & x[1], t7 = x[4] ^ t2, t8 = t0 & x[5], t9 = t8 & ~t2, t10 = t5 & x[2], t11 = x[3] ^ t10;
    cm_vector t12 = t11 & ~t9, t13 = t12 ^ t3, t14 = x[1] | t13, t15 = x[3] & ~x[4], t16 = t15 ^ t11;
    cm_vector t17 = t14 & ~t16, t18 = t17 & x[0], t19 = t18 ^ t5, t20 = t7 & ~t19, t21 = t6 ^ t20, t22 = t21 | t8;
    cm_vector t23 = t22 & x[0], t24 = t15 ^ t13, t25 = t23 ^ t24, t26 = t21 & ~t24, t27 = t26 ^ t20;
    cm_vector t28 = t23 | t27, t29 = x[0] & t16, t30 = t29 & ~t15, t31 = t30 ^ t19, t32 = t28 & ~t31;
    cm_vector t33 = x[0] ^ t32, t34 = t13 & ~t2, t35 = t8 & t27, t36 = t34 | t35, t37 = t36 ^ t16, t38 = t33 ^ t37;
    cm_vector t39 = t26 | t25, t40 = t39 & ~t32, t41 = t40 ^ t38, t42 = x[4] ^ t41;
    y[0] = t25, y[1] = t38, y[2] = t42, y[3] = t31;
}

enum { sbox_7_flips = 3 };
/* 49 gates */
CM_INLINE void sbox_7(const cm_vector x[6], cm_vector y[4]) {
    cm_vector t0 = x[5] ^ x[0], t1 = x[1] | t0, t2 = t0 ^ x[2], t3 = t1 & t2, t4 = x[3] & ~t1, t5 = t4 ^ x[5];
    cm_vector t6 = t5 & x[2], t7 = t3 | t6, t8 = x[3] ^ x[2], t9 = x[0] & t8, t10 = t9 | t2, t11 = t10 & ~t5;
    cm_vector t12 = t11 & ~t7, t13 = x[1] & ~t12, t14 = x[3] ^ t2, t15 = t13 ^ t14, t16 = x[4] ^ x[2];
    cm_vector t17 = t16 & t3, t18 = t15 | t17, t19 = t5 & ~t14, t20 = x[1] ^ t19, t21 = t20 ^ x[2];
    cm_vector t22 = x[0] & ~t21, t23 = t22 ^ t8, t24 = t7 & ~t23, t25 = x[4] & ~t24, t26 = x[3] & ~t19;
    cm_vector t27 = t25 ^ t26, t28 = x[4] & t27, t29 = t18 ^ t28, t30 = x[4] & ~t21, t31 = x[2] & ~t30;
    cm_vector t32 = t11 ^ t24, t33 = t5 ^ t27, t34 = t33 & t8, t35 = t34 & ~t29, t36 = t32 ^ t35, t37 = t16 ^ t35;
    cm_vector t38 = t37 | t25, t39 = t36 ^ t38, t40 = t31 ^ t39, t41 = t26 ^ t7, t42 = t41 & x[4], t43 = t42 ^ t21;
    cm_vector t44 = t27 & ~t38, t45 = t44 ^ t36, t46 = x[0] & ~t29, t47 = t46 ^ t43, t48 = t45 ^ t47;
    y[0] = t29, y[1] = t40, y[2] = t43, y[3] = t48;
}

enum { sbox_8_flips = 25 };
/* 46 gates */
CM_INLINE void sbox_8(const cm_vector x[6], cm_vector y[4]) {
    cm_vector t0 = x[1] & ~x[4], t1 = x[0] & x[5], t2 = x[1] & ~t1, t3 = x[2] & ~t1, t4 = x[5] ^ t3;
    cm_vector t5 = x[2] ^ t4, t6 = t5 ^ x[1], t7 = t6 ^ x[3], t8 = t7 & ~t2, t9 = t8 ^ x[0], t10 = t4 | t0;
    cm_vector t11 = t10 & ~x[2], t12 = t9 ^ t11, t13 = t12 & ~t3, t14 = t0 & ~t13, t15 = t13 & x[3];
    cm_vector t16 = t15 | x[4], t17 = t12 & ~x[0], t18 = x[3] ^ t4, t19 = t18 ^ t1, t20 = t5 | t19;
    cm_vector t21 = t20 & ~x[5], t22 = t17 ^ t21, t23 = x[1] & ~t22, t24 = t16 ^ t23, t25 = t22 & ~x[0];
    cm_vector t26 = t25 ^ t19, t27 = x[2] | t26, t28 = t27 & x[4], t29 = x[2] & ~t6, t30 = t20 & x[4];
    cm_vector t31 = t30 ^ t12, t32 = t29 ^ t31, t33 = t7 & ~t26, t34 = t32 ^ t33, t35 = x[4] & ~t34;
    cm_vector t36 = t35 ^ t14, t37 = t11 ^ t19, t38 = t36 ^ t37, t39 = t28 ^ t38, t40 = t24 ^ t39, t41 = t40 & ~t0;
    cm_vector t42 = t7 ^ t31, t43 = t41 ^ t42, t44 = t14 ^ t43, t45 = t7 ^ t24;
    y[0] = t44, y[1] = t45, y[2] = t31, y[3] = t38;
}
