/* Tables that the compiler derives from an S-box, so that each S-box is written once.
 *
 *   #define SBOX(X) CM_ROW(X, 0x00, 0x63, 0x7c, ...) CM_ROW(X, 0x10, 0xca, ...) ...
 *   static const uint8_t inverse[256] CM_TABLE = {SBOX(CM_INVERSE)};
 *
 * X(input, output) gives one initialiser and its comma.
 */
#ifndef CIPHERMETER_TABLES_H
#define CIPHERMETER_TABLES_H

/* Sixteen outputs, for the inputs from `at` on. They are unsigned long, so shifts are safe where int has 16 bits. */
#define CM_ROW(X, at, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p) \
    X((at + 0ul), a##ul) X((at + 1ul), b##ul) X((at + 2ul), c##ul) X((at + 3ul), d##ul) \
    X((at + 4ul), e##ul) X((at + 5ul), f##ul) X((at + 6ul), g##ul) X((at + 7ul), h##ul) \
    X((at + 8ul), i##ul) X((at + 9ul), j##ul) X((at + 10ul), k##ul) X((at + 11ul), l##ul) \
    X((at + 12ul), m##ul) X((at + 13ul), n##ul) X((at + 14ul), o##ul) X((at + 15ul), p##ul)

#define CM_FORWARD(input, output) output,
#define CM_INVERSE(input, output) [output] = input,

/* The table of a map that only moves bits: `base` ORed with each subset of the terms, the first for the top bit. */
#define CM_SUBSETS_1(base, a) base, base | a
#define CM_SUBSETS_2(base, a, b) CM_SUBSETS_1(base, b), CM_SUBSETS_1(base | a, b)
#define CM_SUBSETS_3(base, a, ...) CM_SUBSETS_2(base, __VA_ARGS__), CM_SUBSETS_2(base | a, __VA_ARGS__)
#define CM_SUBSETS_4(base, a, ...) CM_SUBSETS_3(base, __VA_ARGS__), CM_SUBSETS_3(base | a, __VA_ARGS__)
#define CM_SUBSETS_5(base, a, ...) CM_SUBSETS_4(base, __VA_ARGS__), CM_SUBSETS_4(base | a, __VA_ARGS__)
#define CM_SUBSETS_6(base, a, ...) CM_SUBSETS_5(base, __VA_ARGS__), CM_SUBSETS_5(base | a, __VA_ARGS__)
#define CM_SUBSETS_7(base, a, ...) CM_SUBSETS_6(base, __VA_ARGS__), CM_SUBSETS_6(base | a, __VA_ARGS__)
#define CM_SUBSETS_8(base, a, ...) CM_SUBSETS_7(base, __VA_ARGS__), CM_SUBSETS_7(base | a, __VA_ARGS__)

/* A constant word from its bytes, least significant first. */
#define CM_WORD(a, b, c, d) ((a) | (b) << 8 | (c) << 16 | (d) << 24)

#endif
