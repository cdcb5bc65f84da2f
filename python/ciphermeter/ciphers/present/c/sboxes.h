/* PRESENT's S-box and its inverse as circuits, found by tools/sbox_search.
 * Each macro maps four variables of type `word` in place; x0 holds the least significant bits. */

/* 14 gates, 8 deep */
#define SBOX(word, x0, x1, x2, x3) do { \
    word a_ = x1 ^ x2; \
    word b_ = x2 & a_, c_ = x3 | a_; \
    word d_ = x3 ^ b_, e_ = x2 ^ c_; \
    word f_ = x0 ^ d_, g_ = ~e_; \
    word h_ = a_ ^ f_; \
    word i_ = h_ ^ e_, j_ = h_ | g_; \
    word k_ = x0 | i_, l_ = d_ ^ j_; \
    word m_ = h_ ^ k_, n_ = k_ ^ g_; \
    x0 = f_, x1 = m_, x2 = l_, x3 = n_; \
} while (0)

/* 14 gates, 9 deep */
#define INVERSE(word, x0, x1, x2, x3) do { \
    word a_ = x1 ^ x3, b_ = ~x3; \
    word c_ = a_ | b_, d_ = x0 ^ b_; \
    word e_ = x2 ^ c_, f_ = d_ ^ x1; \
    word g_ = x0 ^ e_; \
    word h_ = a_ & g_; \
    word i_ = d_ ^ h_; \
    word j_ = e_ | i_, k_ = i_ & f_; \
    word l_ = j_ ^ f_, m_ = e_ ^ k_; \
    word n_ = i_ ^ l_; \
    x0 = g_, x1 = l_, x2 = n_, x3 = m_; \
} while (0)
