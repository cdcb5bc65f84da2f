/* DES's S-boxes joined to the permutation P, and PC-2 as look-ups. Bits count from 1 on the left, as in FIPS 46-3. */
#include "ciphermeter_tables.h"

#define S1(X) \
    CM_ROW(X, 0x00, 14,  4, 13,  1,  2, 15, 11,  8,  3, 10,  6, 12,  5,  9,  0,  7) \
    CM_ROW(X, 0x10,  0, 15,  7,  4, 14,  2, 13,  1, 10,  6, 12, 11,  9,  5,  3,  8) \
    CM_ROW(X, 0x20,  4,  1, 14,  8, 13,  6,  2, 11, 15, 12,  9,  7,  3, 10,  5,  0) \
    CM_ROW(X, 0x30, 15, 12,  8,  2,  4,  9,  1,  7,  5, 11,  3, 14, 10,  0,  6, 13)

#define S2(X) \
    CM_ROW(X, 0x00, 15,  1,  8, 14,  6, 11,  3,  4,  9,  7,  2, 13, 12,  0,  5, 10) \
    CM_ROW(X, 0x10,  3, 13,  4,  7, 15,  2,  8, 14, 12,  0,  1, 10,  6,  9, 11,  5) \
    CM_ROW(X, 0x20,  0, 14,  7, 11, 10,  4, 13,  1,  5,  8, 12,  6,  9,  3,  2, 15) \
    CM_ROW(X, 0x30, 13,  8, 10,  1,  3, 15,  4,  2, 11,  6,  7, 12,  0,  5, 14,  9)

#define S3(X) \
    CM_ROW(X, 0x00, 10,  0,  9, 14,  6,  3, 15,  5,  1, 13, 12,  7, 11,  4,  2,  8) \
    CM_ROW(X, 0x10, 13,  7,  0,  9,  3,  4,  6, 10,  2,  8,  5, 14, 12, 11, 15,  1) \
    CM_ROW(X, 0x20, 13,  6,  4,  9,  8, 15,  3,  0, 11,  1,  2, 12,  5, 10, 14,  7) \
    CM_ROW(X, 0x30,  1, 10, 13,  0,  6,  9,  8,  7,  4, 15, 14,  3, 11,  5,  2, 12)

#define S4(X) \
    CM_ROW(X, 0x00,  7, 13, 14,  3,  0,  6,  9, 10,  1,  2,  8,  5, 11, 12,  4, 15) \
    CM_ROW(X, 0x10, 13,  8, 11,  5,  6, 15,  0,  3,  4,  7,  2, 12,  1, 10, 14,  9) \
    CM_ROW(X, 0x20, 10,  6,  9,  0, 12, 11,  7, 13, 15,  1,  3, 14,  5,  2,  8,  4) \
    CM_ROW(X, 0x30,  3, 15,  0,  6, 10,  1, 13,  8,  9,  4,  5, 11, 12,  7,  2, 14)

#define S5(X) \
    CM_ROW(X, 0x00,  2, 12,  4,  1,  7, 10, 11,  6,  8,  5,  3, 15, 13,  0, 14,  9) \
    CM_ROW(X, 0x10, 14, 11,  2, 12,  4,  7, 13,  1,  5,  0, 15, 10,  3,  9,  8,  6) \
    CM_ROW(X, 0x20,  4,  2,  1, 11, 10, 13,  7,  8, 15,  9, 12,  5,  6,  3,  0, 14) \
    CM_ROW(X, 0x30, 11,  8, 12,  7,  1, 14,  2, 13,  6, 15,  0,  9, 10,  4,  5,  3)

#define S6(X) \
    CM_ROW(X, 0x00, 12,  1, 10, 15,  9,  2,  6,  8,  0, 13,  3,  4, 14,  7,  5, 11) \
    CM_ROW(X, 0x10, 10, 15,  4,  2,  7, 12,  9,  5,  6,  1, 13, 14,  0, 11,  3,  8) \
    CM_ROW(X, 0x20,  9, 14, 15,  5,  2,  8, 12,  3,  7,  0,  4, 10,  1, 13, 11,  6) \
    CM_ROW(X, 0x30,  4,  3,  2, 12,  9,  5, 15, 10, 11, 14,  1,  7,  6,  0,  8, 13)

#define S7(X) \
    CM_ROW(X, 0x00,  4, 11,  2, 14, 15,  0,  8, 13,  3, 12,  9,  7,  5, 10,  6,  1) \
    CM_ROW(X, 0x10, 13,  0, 11,  7,  4,  9,  1, 10, 14,  3,  5, 12,  2, 15,  8,  6) \
    CM_ROW(X, 0x20,  1,  4, 11, 13, 12,  3,  7, 14, 10, 15,  6,  8,  0,  5,  9,  2) \
    CM_ROW(X, 0x30,  6, 11, 13,  8,  1,  4, 10,  7,  9,  5,  0, 15, 14,  2,  3, 12)

#define S8(X) \
    CM_ROW(X, 0x00, 13,  2,  8,  4,  6, 15, 11,  1, 10,  9,  3, 14,  5,  0, 12,  7) \
    CM_ROW(X, 0x10,  1, 15, 13,  8, 10,  3,  7,  4, 12,  5,  6, 11,  0, 14,  9,  2) \
    CM_ROW(X, 0x20,  7, 11,  4,  1,  9, 12, 14,  2,  0,  6, 10, 13, 15,  3,  5,  8) \
    CM_ROW(X, 0x30,  2,  1, 14,  7,  4, 10,  8, 13, 15, 12,  9,  0,  3,  5,  6, 11)

/* The boxes are listed row by row, but indexed by the six input bits, whose outer two choose the row. */
#define INPUT(n) ((n & 32) | (n & 15) << 1 | (n >> 4 & 1))
/* P sends a box's output bits to a, b, c and d. The halves of the block are kept rotated right by 3,
 * and on a wide CPU expanded too: see core.h. */
#define AT(bit) (61 - bit) % 32
#if CM_WIDE_CPU
#define SIX_BIT_GROUPS UINT64_C(0x3f3f3f3f3f3f3f3f)
#define TARGET(bit) ((UINT64_C(1) << AT(bit) | UINT64_C(1) << (32 + (AT(bit) + 4) % 32)) & SIX_BIT_GROUPS)
typedef uint64_t box_output;
#else
#define TARGET(bit) (UINT32_C(1) << AT(bit))
typedef uint32_t box_output;
#endif
#define PLACE(n, s, a, b, c, d) \
    [INPUT(n)] = (s >> 3) * TARGET(a) | (s >> 2 & 1) * TARGET(b) | (s >> 1 & 1) * TARGET(c) | (s & 1) * TARGET(d),
#define P1(n, s) PLACE(n, s, 9, 17, 23, 31)
#define P2(n, s) PLACE(n, s, 13, 28, 2, 18)
#define P3(n, s) PLACE(n, s, 24, 16, 30, 6)
#define P4(n, s) PLACE(n, s, 26, 20, 10, 1)
#define P5(n, s) PLACE(n, s, 8, 14, 25, 3)
#define P6(n, s) PLACE(n, s, 4, 29, 11, 19)
#define P7(n, s) PLACE(n, s, 32, 12, 22, 7)
#define P8(n, s) PLACE(n, s, 5, 27, 15, 21)
static const box_output boxes[8][64] CM_TABLE = {
    {S1(P1)}, {S2(P2)}, {S3(P3)}, {S4(P4)}, {S5(P5)}, {S6(P6)}, {S7(P7)}, {S8(P8)},
};

/* PC-2 takes 24 bits from each of C and D. They are gathered as a byte for each box, in the order 1, 3, 2, 4 from
 * the left for C and 5, 7, 6, 8 for D. */
#define GROUP(bit) ((bit + 23) / 6 % 4)
#define CHOSEN(bit) (bit ? 1ul << (29 - 16 * (GROUP(bit) % 2) - 8 * (GROUP(bit) / 2) - (bit + 23) % 6) : 0)
/* Seven neighbouring bits of C or D become these bits of the subkey; 0 for a bit that is left out. They are
 * looked up all at once where there is room for the tables, else as three and four. */
#if CM_WIDE_CPU
#define SEVEN(a, b, c, d, e, f, g) \
    {CM_SUBSETS_7(0, CHOSEN(a), CHOSEN(b), CHOSEN(c), CHOSEN(d), CHOSEN(e), CHOSEN(f), CHOSEN(g))}
#define CHOICE(table, bits) CM_READ(table[bits & 127])
typedef uint32_t choice_table[128];
#else
#define SEVEN(a, b, c, d, e, f, g) \
    {CM_SUBSETS_4(0, CHOSEN(d), CHOSEN(e), CHOSEN(f), CHOSEN(g)), CM_SUBSETS_3(0, CHOSEN(a), CHOSEN(b), CHOSEN(c))}
#define CHOICE(table, bits) (CM_READ(table[bits & 15]) | CM_READ(table[16 + ((uint8_t)bits >> 4 & 7)]))
typedef uint32_t choice_table[16 + 8];
#endif
static const choice_table choices[2][4] CM_TABLE = {
    {SEVEN(5, 24, 7, 16, 6, 10, 20), SEVEN(18, 0, 12, 3, 15, 23, 1),
     SEVEN(9, 19, 2, 0, 14, 22, 11), SEVEN(0, 13, 4, 0, 17, 21, 8)},
    {SEVEN(47, 31, 27, 48, 35, 41, 0), SEVEN(46, 28, 0, 39, 32, 25, 44),
     SEVEN(0, 37, 34, 43, 29, 36, 38), SEVEN(45, 33, 26, 42, 0, 30, 40)},
};
