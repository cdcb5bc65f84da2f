
enum { sbox_1_flips = 1 };
/* 82 gates */
CM_INLINE void sbox_1(const cm_vector x[6], cm_vector y[4]) {
    cm_vector t0 = x[5] & ~x[4], t1 = t0 | x[3], t2 = t1 & ~x[4], t3 = x[5] & ~x[2], t4 = t3 | x[3];
    cm_vector t5 = x[2] ^ t4, t6 = t5 ^ t0, t7 = t6 & ~x[0], t8 = t7 ^ t4, t9 = t8 & x[1], t10 = t1 & x[0];
    cm_vector t11 = t10 ^ x[4], t12 = t11 & x[3], t13 = t1 & ~t12, t14 = t13 & x[2], t15 = t10 & ~x[2];
    cm_vector t16 = t14 ^ t15, t17 = t16 ^ x[3], t18 = x[5] & ~t17, t19 = t9 ^ t18, t20 = t2 & ~t19;
    cm_vector t21 = t1 & ~t20, t22 = t21 ^ t11, t23 = t22 ^ x[1], t24 = t23 & ~t20, t25 = t24 ^ x[1];
    cm_vector t26 = x[2] & ~t25, t27 = t24 & ~x[0], t28 = x[4] & ~x[1], t29 = t27 ^ t28, t30 = t29 & ~x[2];
    cm_vector t31 = t26 ^ t30, t32 = t31 & ~x[5], t33 = t32 ^ t19, t34 = t7 ^ x[0], t35 = t34 & ~t12;
    cm_vector t36 = t35 & ~x[5], t37 = x[2] | t17, t38 = t36 ^ t37, t39 = t38 & ~t23, t40 = t8 ^ t23;
    cm_vector t41 = t11 | t40, t42 = t41 & ~t30, t43 = t42 ^ t11, t44 = t43 | t6, t45 = t39 ^ t44;
    cm_vector t46 = t45 & ~t19, t47 = t46 ^ t43, t48 = t20 ^ t47, t49 = x[1] ^ t39, t50 = t49 & ~t32;
    cm_vector t51 = t50 ^ t30, t52 = t51 & ~t10, t53 = t33 & ~x[2], t54 = t53 & t28, t55 = t47 ^ t24;
    cm_vector t56 = t55 & t41, t57 = t54 ^ t56, t58 = t44 & ~t57, t59 = t52 ^ t58, t60 = t48 | t59;
    cm_vector t61 = t60 & ~x[5], t62 = t40 & ~t21, t63 = t6 ^ t62, t64 = t61 ^ t63, t65 = t15 ^ t3;
    cm_vector t66 = t65 | t12, t67 = t62 ^ t66, t68 = t46 ^ t67, t69 = t64 & ~t68, t70 = x[3] & ~t69;
    cm_vector t71 = t9 ^ t11, t72 = t67 & ~t71, t73 = t70 ^ t72, t74 = t73 ^ t43, t75 = t74 & ~x[0];
    cm_vector t76 = t75 ^ t64, t77 = t20 & ~t25, t78 = t29 ^ t38, t79 = t77 ^ t78, t80 = t16 & ~t79;
    cm_vector t81 = t80 ^ t59;
    y[0] = t33, y[1] = t76, y[2] = t81, y[3] = t68;
}

enum { sbox_2_flips = 19 };
/* 68 gates */
CM_INLINE void sbox_2(const cm_vector x[6], cm_vector y[4]) {
    cm_vector t0 = x[3] | x[1], t1 = t0 ^ x[4], t2 = t1 | x[5], t3 = t2 & ~x[3], t4 = x[5] ^ x[1], t5 = t4 & ~x[0];
    cm_vector t6 = t5 ^ x[1], t7 = x[5] & ~t6, t8 = t7 ^ x[3], t9 = t8 ^ x[2], t10 = t9 ^ t6, t11 = t3 ^ t10;
    cm_vector t12 = t0 & ~x[0], t13 = x[0] ^ x[4], t14 = t13 & ~t7, t15 = x[0] & ~t14, t16 = t12 ^ t15;
    cm_vector t17 = t16 & x[2], t18 = t17 & ~t11, t19 = t4 & t15, t20 = t19 & x[3], t21 = t13 & t20;
    cm_vector t22 = t13 & ~x[3], t23 = t4 ^ t22, t24 = t23 & ~t21, t25 = t24 & ~t18, t26 = x[5] & ~t8;
    cm_vector t27 = x[2] ^ t14, t28 = t26 ^ t27, t29 = t25 ^ t28, t30 = t29 & ~x[4], t31 = t9 | t16;
    cm_vector t32 = t31 & ~x[4], t33 = t32 ^ t8, t34 = t6 ^ t33, t35 = t9 & ~x[1], t36 = t35 ^ t23;
    cm_vector t37 = t36 | x[0], t38 = t37 & ~t33, t39 = t34 | t38, t40 = t34 & ~t22, t41 = t35 ^ t40;
    cm_vector t42 = t33 & ~t12, t43 = t41 ^ t42, t44 = t39 & ~t43, t45 = t44 & ~t1, t46 = t39 & ~t45;
    cm_vector t47 = t14 & ~t46, t48 = t47 ^ t11, t49 = t30 ^ t48, t50 = t12 & ~t41, t51 = t17 ^ t24;
    cm_vector t52 = x[4] | t51, t53 = t50 ^ t52, t54 = t6 & ~t53, t55 = t54 ^ x[2], t56 = t1 & ~t55;
    cm_vector t57 = t20 ^ t56, t58 = t51 & ~t57, t59 = t50 ^ t42, t60 = t58 ^ t59, t61 = t44 & ~x[4];
    cm_vector t62 = t25 | t27, t63 = t62 & ~t12, t64 = t61 ^ t63, t65 = t64 & ~x[5], t66 = t38 ^ t53;
    cm_vector t67 = t65 ^ t66;
    y[0] = t49, y[1] = t60, y[2] = t51, y[3] = t67;
}

enum { sbox_3_flips = 2 };
/* 70 gates */
CM_INLINE void sbox_3(const cm_vector x[6], cm_vector y[4]) {
    cm_vector t0 = x[5] & ~x[2], t1 = t0 & ~x[0], t2 = x[4] ^ x[1], t3 = x[0] ^ x[1], t4 = t3 ^ x[3];
    cm_vector t5 = x[4] ^ t4, t6 = t2 & t5, t7 = x[3] & ~x[1], t8 = t7 ^ t5, t9 = t2 | t8, t10 = t4 & x[4];
    cm_vector t11 = t9 & ~t10, t12 = x[2] & t11, t13 = t12 ^ x[0], t14 = t6 ^ t13, t15 = t10 & ~x[2];
    cm_vector t16 = t14 ^ t15, t17 = t16 & x[1], t18 = t1 ^ t17, t19 = t2 & ~x[3], t20 = t7 | t3, t21 = t20 ^ t15;
    cm_vector t22 = t19 ^ t21, t23 = t22 & ~x[2], t24 = t12 ^ t23, t25 = t24 & ~x[5], t26 = t18 & ~t25;
    cm_vector t27 = t21 & ~x[4], t28 = t10 & x[5], t29 = t27 ^ t28, t30 = t29 ^ x[2], t31 = t25 ^ t30;
    cm_vector t32 = t26 ^ t31, t33 = t2 & ~t32, t34 = t29 & ~t23, t35 = t33 ^ t34, t36 = t35 & x[4];
    cm_vector t37 = t36 ^ t26, t38 = x[5] & ~t37, t39 = t17 ^ t5, t40 = t38 ^ t39, t41 = t19 | t14;
    cm_vector t42 = t37 ^ t41, t43 = t32 & ~t42, t44 = t33 & ~t7, t45 = t44 ^ t15, t46 = t43 ^ t45;
    cm_vector t47 = t46 & ~x[5], t48 = t32 ^ t39, t49 = t48 | t6, t50 = t49 & ~t44, t51 = t50 ^ t38;
    cm_vector t52 = t51 & ~x[4], t53 = t52 & ~x[2], t54 = t12 & ~t49, t55 = t54 ^ t10, t56 = t53 ^ t55;
    cm_vector t57 = t47 ^ t56, t58 = t57 & t35, t59 = t58 & x[1], t60 = t5 & ~t47, t61 = t60 ^ t21;
    cm_vector t62 = t59 ^ t61, t63 = x[2] & ~t62, t64 = t35 ^ t4, t65 = t64 | t50, t66 = t65 & x[1];
    cm_vector t67 = x[5] ^ t16, t68 = t66 ^ t67, t69 = t63 ^ t68;
    y[0] = t40, y[1] = t57, y[2] = t69, y[3] = t31;
}

enum { sbox_4_flips = 8 };
/* 76 gates */
CM_INLINE void sbox_4(const cm_vector x[6], cm_vector y[4]) {
    cm_vector t0 = x[1] | x[2], t1 = t0 & x[4], t2 = t1 ^ x[1], t3 = t2 | x[0], t4 = x[4] & ~x[2], t5 = t3 & ~t4;
    cm_vector t6 = t5 ^ x[5], t7 = x[2] & t5, t8 = t7 | x[0], t9 = t8 & x[1], t10 = t9 & ~t6, t11 = t3 & ~t10;
    cm_vector t12 = t6 & ~t9, t13 = t11 & ~t12, t14 = t13 & x[3], t15 = x[1] ^ x[2], t16 = t15 | x[5];
    cm_vector t17 = x[5] & ~t4, t18 = t17 & ~x[1], t19 = t0 & ~t1, t20 = t18 & ~t19, t21 = t16 & ~t20;
    cm_vector t22 = t21 & ~t11, t23 = t14 ^ t22, t24 = t23 & x[5], t25 = t21 & ~t24, t26 = x[0] & ~t19;
    cm_vector t27 = t26 ^ t4, t28 = x[3] & ~t27, t29 = t28 | t0, t30 = x[0] ^ x[2], t31 = x[3] ^ t30;
    cm_vector t32 = t29 & ~t31, t33 = x[4] | t32, t34 = t25 ^ t33, t35 = t34 & ~x[3], t36 = t29 & x[5];
    cm_vector t37 = t32 & ~t7, t38 = t37 ^ t1, t39 = x[3] & ~t38, t40 = t36 ^ t39, t41 = t35 ^ t40;
    cm_vector t42 = t41 & ~t29, t43 = t42 ^ t32, t44 = t43 & ~t37, t45 = t44 | t4, t46 = x[3] & ~t45;
    cm_vector t47 = t27 & ~x[3], t48 = t47 ^ x[1], t49 = t46 ^ t48, t50 = t24 ^ t49, t51 = t49 ^ t6;
    cm_vector t52 = t51 & ~t39, t53 = t52 | t9, t54 = t53 & x[2], t55 = t54 ^ t43, t56 = t1 ^ t49;
    cm_vector t57 = t48 & ~t50, t58 = t57 & x[3], t59 = t56 ^ t58, t60 = t10 ^ x[2], t61 = t59 & ~t40;
    cm_vector t62 = t61 ^ t20, t63 = t62 & ~t45, t64 = t60 & ~t63, t65 = t64 & ~t47, t66 = t59 ^ t65;
    cm_vector t67 = t55 ^ t66, t68 = t67 & ~x[5], t69 = t52 & ~t26, t70 = t69 ^ t31, t71 = t70 & ~t65;
    cm_vector t72 = t71 ^ t66, t73 = t68 ^ t72, t74 = t66 & ~t39, t75 = t74 ^ t12;
    y[0] = t41, y[1] = t50, y[2] = t73, y[3] = t75;
}

enum { sbox_5_flips = 19 };
/* 78 gates */
CM_INLINE void sbox_5(const cm_vector x[6], cm_vector y[4]) {
    cm_vector t0 = x[5] & ~x[3], t1 = x[2] & ~t0, t2 = x[0] & ~t1, t3 = t2 ^ t0, t4 = x[3] & ~t3;
    cm_vector t5 = x[2] & ~x[3], t6 = t4 ^ t5, t7 = t6 & ~x[1], t8 = t7 ^ t3, t9 = t8 ^ x[4], t10 = x[1] & ~t1;
    cm_vector t11 = t10 ^ t7, t12 = t11 & ~x[0], t13 = t2 ^ t12, t14 = x[3] ^ t13, t15 = t9 ^ t14, t16 = t4 & ~t1;
    cm_vector t17 = t9 & ~t16, t18 = t15 & ~t17, t19 = x[1] & ~t18, t20 = t17 ^ x[3], t21 = t19 ^ t20;
    cm_vector t22 = t21 ^ t8, t23 = t22 & t20, t24 = t22 ^ x[5], t25 = t24 & t21, t26 = t24 | t7, t27 = t11 ^ t26;
    cm_vector t28 = t27 ^ t5, t29 = x[0] & ~t28, t30 = t24 ^ t29, t31 = t30 ^ t13, t32 = t31 & ~x[5];
    cm_vector t33 = t32 ^ x[2], t34 = t25 ^ t33, t35 = x[0] ^ t34, t36 = t23 ^ t35, t37 = t36 | x[4];
    cm_vector t38 = t37 & ~t4, t39 = t9 & ~t38, t40 = t36 ^ t15, t41 = t39 ^ t40, t42 = t41 & x[5];
    cm_vector t43 = t26 & ~t18, t44 = t13 & ~x[4], t45 = t43 ^ t44, t46 = t42 ^ t45, t47 = x[4] & ~t24;
    cm_vector t48 = t47 ^ x[0], t49 = t48 & ~x[2], t50 = t37 & ~x[1], t51 = x[4] & t50, t52 = t51 ^ t47;
    cm_vector t53 = t18 ^ x[5], t54 = x[1] ^ t53, t55 = t54 & ~t46, t56 = t55 ^ t36, t57 = t56 & ~t50;
    cm_vector t58 = t33 & t54, t59 = t58 & ~x[0], t60 = t59 ^ x[5], t61 = t60 ^ t5, t62 = t61 & ~t58;
    cm_vector t63 = t57 ^ t62, t64 = t14 & ~t63, t65 = t64 & ~t52, t66 = t49 ^ t65, t67 = t66 & t14;
    cm_vector t68 = t60 & ~t23, t69 = t68 | t16, t70 = t69 & ~t7, t71 = x[2] ^ x[4], t72 = t70 ^ t71;
    cm_vector t73 = t67 ^ t72, t74 = t59 ^ t34, t75 = t64 ^ t74, t76 = t44 ^ t8, t77 = t32 ^ t76;
    y[0] = t46, y[1] = t73, y[2] = t75, y[3] = t77;
}

enum { sbox_6_flips = 16 };
/* 72 gates */
CM_INLINE void sbox_6(const cm_vector x[6], cm_vector y[4]) {
    cm_vector t0 = x[4] ^ x[2], t1 = x[5] & ~t0, t2 = t0 & ~x[5], t3 = x[3] & ~x[0], t4 = t3 ^ t1, t5 = t2 ^ t4;
    cm_vector t6 = x[4] ^ t5, t7 = t6 ^ x[0], t8 = t5 & ~t7, t9 = t1 ^ t8, t10 = t7 | t1, t11 = t10 & ~x[1];
    cm_vector t12 = t11 ^ x[3], t13 = t0 & ~t6, t14 = t13 & ~t9, t15 = t14 ^ x[4], t16 = t15 ^ x[0];
    cm_vector t17 = t16 & x[1], t18 = t12 | t17, t19 = t11 ^ t6, t20 = t18 & t19, t21 = x[1] & ~t20;
    cm_vector t22 = t9 ^ t21, t23 = t22 & ~x[2], t24 = x[4] ^ t21, t25 = t16 & ~x[1], t26 = t25 & ~x[5];
    cm_vector t27 = t24 & t26, t28 = x[0] & ~t26, t29 = t19 & ~t28, t30 = t29 & ~t15, t31 = x[0] & x[1];
    cm_vector t32 = t30 ^ t31, t33 = t27 ^ t32, t34 = t33 & ~x[3], t35 = t17 ^ t34, t36 = t35 ^ t5, t37 = t36 & t7;
    cm_vector t38 = t37 & x[5], t39 = t35 & ~t14, t40 = t39 | t27, t41 = t40 & t16, t42 = t41 ^ t12;
    cm_vector t43 = t38 ^ t42, t44 = t23 ^ t43, t45 = t28 | t5, t46 = t45 & ~t31, t47 = t4 | t21;
    cm_vector t48 = t47 & ~x[4], t49 = t46 ^ t48, t50 = t18 & ~t49, t51 = t50 ^ t45, t52 = t51 & x[3];
    cm_vector t53 = t4 & ~t52, t54 = t49 & ~t53, t55 = t54 ^ t0, t56 = t55 & ~x[1], t57 = t56 ^ t53;
    cm_vector t58 = t57 & ~x[0], t59 = t21 & t6, t60 = t24 & ~t30, t61 = t36 & ~t60, t62 = t61 ^ t42;
    cm_vector t63 = t62 & ~t59, t64 = t63 & ~t46, t65 = t60 | t5, t66 = t65 & ~t18, t67 = t64 ^ t66;
    cm_vector t68 = t58 ^ t67, t69 = t65 & x[0], t70 = t69 ^ t60, t71 = t52 ^ t70;
    y[0] = t44, y[1] = t36, y[2] = t68, y[3] = t71;
}

enum { sbox_7_flips = 3 };
/* 80 gates */
CM_INLINE void sbox_7(const cm_vector x[6], cm_vector y[4]) {
    cm_vector t0 = x[4] ^ x[0], t1 = x[2] & ~t0, t2 = t1 | x[1], t3 = x[5] ^ x[0], t4 = x[0] & ~x[1];
    cm_vector t5 = x[0] & t0, t6 = t4 ^ t5, t7 = t3 & ~t6, t8 = t2 & t7, t9 = x[3] & x[1], t10 = x[5] & ~t9;
    cm_vector t11 = x[3] ^ x[0], t12 = t10 | t11, t13 = t12 & ~t8, t14 = t0 & ~x[3], t15 = t14 ^ t6;
    cm_vector t16 = t13 ^ t15, t17 = x[2] & t16, t18 = t17 ^ x[1], t19 = t1 & ~t18, t20 = x[2] & ~t19;
    cm_vector t21 = t1 | t10, t22 = t13 & ~t21, t23 = t20 ^ t22, t24 = t17 & ~x[3], t25 = t23 ^ t24;
    cm_vector t26 = t12 & ~x[4], t27 = t26 ^ t11, t28 = t25 ^ t27, t29 = t28 ^ t2, t30 = t29 ^ x[0];
    cm_vector t31 = t26 ^ t18, t32 = t4 | t31, t33 = t30 ^ t32, t34 = t6 & ~t33, t35 = t9 & ~t8, t36 = t21 & ~t5;
    cm_vector t37 = t35 ^ t36, t38 = t24 ^ t37, t39 = t34 ^ t38, t40 = t39 & ~t23, t41 = t40 & ~x[2];
    cm_vector t42 = t38 & x[2], t43 = t15 & ~x[5], t44 = t27 ^ t43, t45 = t42 ^ t44, t46 = t30 & ~t27;
    cm_vector t47 = t46 & t36, t48 = t45 ^ t47, t49 = t7 & x[3], t50 = t48 & ~t49, t51 = t41 ^ t50;
    cm_vector t52 = t51 & ~t26, t53 = t52 ^ t29, t54 = t28 ^ x[1], t55 = t54 | t50, t56 = t55 & t10;
    cm_vector t57 = t56 & t36, t58 = t37 & t27, t59 = t4 ^ t30, t60 = t59 & t32, t61 = t60 & ~t35, t62 = t61 ^ t45;
    cm_vector t63 = t62 | t43, t64 = t58 ^ t63, t65 = t64 ^ t16, t66 = t57 ^ t65, t67 = x[5] & ~t66;
    cm_vector t68 = t27 | t33, t69 = t47 | t68, t70 = t69 & ~t25, t71 = t60 ^ t22, t72 = t70 ^ t71;
    cm_vector t73 = t67 ^ t72, t74 = t12 | t49, t75 = t65 & ~t74, t76 = t53 & ~t74, t77 = t76 & ~t40;
    cm_vector t78 = t75 ^ t77, t79 = t64 ^ t78;
    y[0] = t53, y[1] = t45, y[2] = t73, y[3] = t79;
}

enum { sbox_8_flips = 25 };
/* 75 gates */
CM_INLINE void sbox_8(const cm_vector x[6], cm_vector y[4]) {
    cm_vector t0 = x[4] ^ x[0], t1 = t0 & x[0], t2 = x[5] & ~t1, t3 = x[1] & ~t2, t4 = t3 ^ x[4], t5 = t4 & ~x[5];
    cm_vector t6 = t2 & ~t0, t7 = t5 ^ t6, t8 = t7 ^ x[1], t9 = t8 | t7, t10 = t2 & ~x[1], t11 = x[3] & ~t3;
    cm_vector t12 = t11 ^ t7, t13 = t6 & ~t12, t14 = t10 ^ t13, t15 = x[5] & ~t14, t16 = t9 | t15;
    cm_vector t17 = t16 & ~x[2], t18 = x[1] & ~x[3], t19 = t15 | x[0], t20 = x[1] ^ t19, t21 = t18 ^ t20;
    cm_vector t22 = t17 ^ t21, t23 = t22 & x[4], t24 = t23 ^ t11, t25 = x[2] & ~t24, t26 = t5 | t23;
    cm_vector t27 = t9 & ~t26, t28 = t27 & x[3], t29 = t6 & t28, t30 = t22 & ~t2, t31 = x[5] & ~x[2];
    cm_vector t32 = t8 | x[3], t33 = t31 ^ t32, t34 = t30 ^ t33, t35 = t29 ^ t34, t36 = t35 & ~t21;
    cm_vector t37 = t36 & ~x[4], t38 = t37 ^ t20, t39 = t38 & ~x[5], t40 = t39 ^ t19, t41 = t40 & ~x[2];
    cm_vector t42 = t41 ^ x[5], t43 = t28 ^ t42, t44 = t43 & ~t6, t45 = t2 & ~t22, t46 = t44 ^ t45;
    cm_vector t47 = t25 ^ t46, t48 = t41 ^ t12, t49 = t47 | t48, t50 = t49 & x[4], t51 = t50 ^ t42;
    cm_vector t52 = t50 & ~t40, t53 = t52 ^ t44, t54 = x[0] & ~t53, t55 = t38 & ~t6, t56 = t7 ^ t55;
    cm_vector t57 = t56 & t11, t58 = t9 ^ x[2], t59 = t58 & ~t7, t60 = t59 ^ t22, t61 = t57 ^ t60, t62 = t54 ^ t61;
    cm_vector t63 = t51 & ~t62, t64 = t55 ^ t42, t65 = t63 ^ t64, t66 = t15 & ~t65, t67 = t47 & x[3];
    cm_vector t68 = t52 & x[2], t69 = t62 ^ t30, t70 = t68 ^ t69, t71 = t67 ^ t70, t72 = t66 ^ t71;
    cm_vector t73 = t10 & t22, t74 = t62 ^ t73;
    y[0] = t72, y[1] = t48, y[2] = t35, y[3] = t74;
}
