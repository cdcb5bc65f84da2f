/* GIFT's S-box and its inverse as circuits, found by tools/sbox_search.
 * Each macro maps four variables of type `word` in place; x0 holds the least significant bits. */

/* 11 gates, 6 deep */
#define SBOX(word, x0, x1, x2, x3) do { \
    word a_ = x0 | x1, b_ = x0 & x2; \
    word c_ = x2 ^ a_, d_ = x1 ^ b_; \
    word e_ = x3 ^ c_, f_ = x3 & d_; \
    word g_ = ~e_, h_ = d_ ^ e_, i_ = x0 ^ f_; \
    word j_ = h_ & i_; \
    word k_ = c_ ^ j_; \
    x0 = g_, x1 = h_, x2 = k_, x3 = i_; \
} while (0)

/* 11 gates, 7 deep */
#define INVERSE(word, x0, x1, x2, x3) do { \
    word a_ = ~x0, b_ = x1 & x3; \
    word c_ = x1 ^ a_, d_ = x2 ^ b_; \
    word e_ = a_ ^ d_, f_ = x3 | c_; \
    word g_ = c_ & e_, h_ = f_ ^ d_; \
    word i_ = x3 ^ g_; \
    word j_ = i_ & h_; \
    word k_ = c_ ^ j_; \
    x0 = i_, x1 = k_, x2 = h_, x3 = e_; \
} while (0)
