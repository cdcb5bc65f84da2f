/* Serpent's S-boxes as circuits, found by tools/sbox_search.
 * Each macro maps four variables of type `word` in place; x0 holds the least significant bits. */

/* SBOX_n and INVERSE_n have the fewest gates found. The QUICK_ ones spend more to shorten a round. */

/* 14 gates, 6 deep */
#define SBOX_0(word, x0, x1, x2, x3) do { \
    word a_ = x0 ^ x3, b_ = x0 | x3; \
    word c_ = x2 ^ a_, d_ = x1 & a_, e_ = x1 ^ b_; \
    word f_ = x0 ^ d_, g_ = ~c_, h_ = x2 ^ e_; \
    word i_ = f_ ^ g_, j_ = c_ & f_; \
    word k_ = i_ | h_, l_ = e_ ^ j_; \
    word m_ = c_ ^ k_, n_ = f_ ^ k_; \
    x0 = m_, x1 = n_, x2 = l_, x3 = h_; \
} while (0)

/* 14 gates, 7 deep */
#define INVERSE_0(word, x0, x1, x2, x3) do { \
    word a_ = x0 | x1, b_ = x0 ^ x1; \
    word c_ = x2 ^ a_, d_ = x3 | b_; \
    word e_ = ~c_, f_ = x0 ^ d_; \
    word g_ = e_ & f_, h_ = x3 ^ e_, i_ = c_ ^ f_; \
    word j_ = h_ ^ b_; \
    word k_ = g_ ^ j_, l_ = i_ | j_; \
    word m_ = e_ ^ l_, n_ = i_ ^ k_; \
    x0 = k_, x1 = m_, x2 = h_, x3 = n_; \
} while (0)

/* 14 gates, 7 deep */
#define SBOX_1(word, x0, x1, x2, x3) do { \
    word a_ = ~x1; \
    word b_ = x0 | a_, c_ = x0 ^ a_; \
    word d_ = x2 ^ b_, e_ = x3 | c_; \
    word f_ = x1 ^ e_, g_ = x3 ^ d_; \
    word h_ = d_ ^ f_, i_ = c_ ^ g_, j_ = d_ | f_; \
    word k_ = h_ & i_, l_ = i_ ^ j_; \
    word m_ = d_ ^ k_, n_ = h_ ^ l_; \
    x0 = m_, x1 = l_, x2 = g_, x3 = n_; \
} while (0)

/* 14 gates, 9 deep */
#define INVERSE_1(word, x0, x1, x2, x3) do { \
    word a_ = x1 ^ x3; \
    word b_ = x3 & a_, c_ = x0 | a_; \
    word d_ = x0 ^ b_, e_ = x1 ^ c_; \
    word f_ = a_ ^ d_, g_ = x2 ^ d_, h_ = x2 ^ e_; \
    word i_ = g_ | h_, j_ = ~h_; \
    word k_ = f_ ^ i_; \
    word l_ = k_ ^ j_; \
    word m_ = h_ | l_; \
    word n_ = d_ ^ m_; \
    x0 = l_, x1 = k_, x2 = n_, x3 = g_; \
} while (0)

/* 13 gates, 10 deep */
#define SBOX_2(word, x0, x1, x2, x3) do { \
    word a_ = x0 & x2; \
    word b_ = x3 ^ a_; \
    word c_ = b_ ^ x2, d_ = ~b_; \
    word e_ = x1 ^ c_, f_ = x1 | d_; \
    word g_ = x0 ^ f_; \
    word h_ = b_ & g_, i_ = e_ ^ g_; \
    word j_ = c_ ^ h_; \
    word k_ = j_ | i_; \
    word l_ = d_ ^ k_; \
    word m_ = j_ ^ l_; \
    x0 = e_, x1 = m_, x2 = l_, x3 = i_; \
} while (0)

/* 13 gates, 10 deep */
#define INVERSE_2(word, x0, x1, x2, x3) do { \
    word a_ = ~x3, b_ = x1 ^ x2; \
    word c_ = x0 ^ a_, d_ = a_ | b_; \
    word e_ = x1 ^ d_; \
    word f_ = c_ & e_; \
    word g_ = b_ ^ f_; \
    word h_ = x0 ^ g_; \
    word i_ = e_ & h_, j_ = e_ ^ h_; \
    word k_ = c_ ^ i_; \
    word l_ = g_ & k_; \
    word m_ = e_ ^ l_; \
    x0 = k_, x1 = j_, x2 = g_, x3 = m_; \
} while (0)

/* 16 gates, 10 deep */
#define SBOX_3(word, x0, x1, x2, x3) do { \
    word a_ = x0 | x3, b_ = x0 & x1, c_ = x0 ^ x3; \
    word d_ = a_ ^ b_, e_ = x2 & a_, f_ = x2 | b_; \
    word g_ = f_ ^ c_, h_ = x1 & d_; \
    word i_ = x1 ^ g_, j_ = g_ ^ h_; \
    word k_ = e_ ^ i_; \
    word l_ = d_ | k_; \
    word m_ = x0 ^ l_; \
    word n_ = m_ ^ j_; \
    word o_ = m_ & n_; \
    word p_ = d_ ^ o_; \
    x0 = p_, x1 = n_, x2 = j_, x3 = k_; \
} while (0)

/* 15 gates, 8 deep */
#define INVERSE_3(word, x0, x1, x2, x3) do { \
    word a_ = x1 ^ x2, b_ = x1 ^ x3; \
    word c_ = x1 & a_; \
    word d_ = x0 ^ c_; \
    word e_ = x3 | d_, f_ = d_ & b_; \
    word g_ = a_ ^ e_, h_ = x1 ^ f_; \
    word i_ = g_ | h_, j_ = e_ & g_; \
    word k_ = d_ ^ i_, l_ = d_ ^ j_, m_ = j_ ^ h_; \
    word n_ = b_ ^ l_, o_ = m_ ^ k_; \
    x0 = g_, x1 = k_, x2 = n_, x3 = o_; \
} while (0)

/* 15 gates, 6 deep */
#define SBOX_4(word, x0, x1, x2, x3) do { \
    word a_ = x0 & x3, b_ = ~x1, c_ = x0 ^ x3; \
    word d_ = x2 ^ a_, e_ = b_ | c_, f_ = b_ ^ c_; \
    word g_ = x3 ^ e_; \
    word h_ = d_ ^ g_, i_ = g_ & f_; \
    word j_ = d_ | i_, k_ = g_ & h_, l_ = x1 | h_; \
    word m_ = b_ ^ j_, n_ = f_ ^ k_, o_ = f_ ^ l_; \
    x0 = h_, x1 = m_, x2 = n_, x3 = o_; \
} while (0)

/* 15 gates, 9 deep */
#define INVERSE_4(word, x0, x1, x2, x3) do { \
    word a_ = ~x0, b_ = x2 & x3; \
    word c_ = x1 ^ b_; \
    word d_ = a_ | c_, e_ = x2 ^ c_; \
    word f_ = x3 & d_, g_ = a_ ^ e_, h_ = x3 ^ d_; \
    word i_ = f_ ^ g_; \
    word j_ = a_ & i_, k_ = i_ ^ h_; \
    word l_ = x2 ^ j_; \
    word m_ = g_ ^ l_, n_ = l_ | h_; \
    word o_ = e_ ^ n_; \
    x0 = i_, x1 = m_, x2 = o_, x3 = k_; \
} while (0)

/* 15 gates, 7 deep */
#define SBOX_5(word, x0, x1, x2, x3) do { \
    word a_ = x0 ^ x1, b_ = ~x3; \
    word c_ = x1 & a_, d_ = a_ ^ b_; \
    word e_ = x2 ^ c_, f_ = b_ | d_; \
    word g_ = e_ ^ f_, h_ = e_ & b_, i_ = x0 ^ e_; \
    word j_ = d_ ^ h_, k_ = g_ & i_, l_ = i_ ^ b_; \
    word m_ = d_ ^ k_, n_ = j_ & k_; \
    word o_ = n_ ^ l_; \
    x0 = g_, x1 = j_, x2 = m_, x3 = o_; \
} while (0)

/* 15 gates, 11 deep */
#define INVERSE_5(word, x0, x1, x2, x3) do { \
    word a_ = x0 ^ x1, b_ = x0 | x3, c_ = x0 & x1; \
    word d_ = x2 ^ b_; \
    word e_ = a_ ^ d_; \
    word f_ = ~e_; \
    word g_ = f_ | c_; \
    word h_ = x3 ^ g_; \
    word i_ = x1 | h_, j_ = x0 & h_; \
    word k_ = f_ ^ i_; \
    word l_ = a_ ^ k_, m_ = k_ ^ j_; \
    word n_ = l_ | m_; \
    word o_ = e_ ^ n_; \
    x0 = l_, x1 = m_, x2 = o_, x3 = h_; \
} while (0)

/* 14 gates, 9 deep */
#define SBOX_6(word, x0, x1, x2, x3) do { \
    word a_ = x0 & x3, b_ = x0 ^ x3; \
    word c_ = x2 ^ a_, d_ = x1 ^ b_; \
    word e_ = ~c_; \
    word f_ = x3 ^ e_, g_ = x1 ^ e_; \
    word h_ = b_ | g_; \
    word i_ = f_ ^ h_; \
    word j_ = e_ | i_, k_ = i_ & d_; \
    word l_ = j_ ^ d_, m_ = c_ ^ k_; \
    word n_ = i_ ^ l_; \
    x0 = l_, x1 = g_, x2 = n_, x3 = m_; \
} while (0)

/* 14 gates, 9 deep */
#define INVERSE_6(word, x0, x1, x2, x3) do { \
    word a_ = x0 ^ x2; \
    word b_ = x2 & a_; \
    word c_ = x3 ^ b_; \
    word d_ = ~c_, e_ = a_ & c_; \
    word f_ = a_ ^ d_, g_ = x0 ^ e_, h_ = x1 ^ d_; \
    word i_ = x1 & g_, j_ = x1 | g_; \
    word k_ = f_ ^ i_, l_ = f_ ^ j_; \
    word m_ = k_ & l_; \
    word n_ = c_ ^ m_; \
    x0 = k_, x1 = h_, x2 = n_, x3 = l_; \
} while (0)

/* 17 gates, 8 deep */
#define SBOX_7(word, x0, x1, x2, x3) do { \
    word a_ = x0 ^ x1, b_ = x1 ^ x2, c_ = x2 | x3; \
    word d_ = a_ & b_, e_ = a_ | c_; \
    word f_ = x3 ^ d_, g_ = x0 ^ e_; \
    word h_ = ~f_, i_ = b_ | g_; \
    word j_ = h_ ^ g_, k_ = f_ & i_, l_ = x0 & h_; \
    word m_ = x2 ^ k_, n_ = b_ ^ l_, o_ = c_ ^ l_; \
    word p_ = n_ & o_; \
    word q_ = f_ ^ p_; \
    x0 = j_, x1 = m_, x2 = q_, x3 = n_; \
} while (0)

/* 17 gates, 9 deep */
#define INVERSE_7(word, x0, x1, x2, x3) do { \
    word a_ = x0 | x1, b_ = x0 & x1, c_ = x0 ^ x3, d_ = ~x2; \
    word e_ = x3 & a_, f_ = x2 | b_, g_ = c_ ^ d_; \
    word h_ = e_ ^ f_, i_ = f_ & c_; \
    word j_ = x1 ^ i_; \
    word k_ = x3 ^ j_; \
    word l_ = h_ | k_; \
    word m_ = l_ ^ g_; \
    word n_ = g_ & m_, o_ = x0 & m_; \
    word p_ = j_ | n_, q_ = k_ ^ o_; \
    x0 = m_, x1 = p_, x2 = q_, x3 = h_; \
} while (0)

/* 15 gates, 5 deep */
#define QUICK_SBOX_0(word, x0, x1, x2, x3) do { \
    word a_ = x0 ^ x3, b_ = x0 | x3, c_ = ~x2; \
    word d_ = x2 ^ a_, e_ = x1 ^ b_, f_ = x3 ^ c_, g_ = x1 & a_; \
    word h_ = x2 ^ e_, i_ = f_ ^ g_, j_ = x0 ^ g_; \
    word k_ = h_ | i_, l_ = d_ & i_; \
    word m_ = d_ ^ k_, n_ = k_ ^ j_, o_ = e_ ^ l_; \
    x0 = m_, x1 = n_, x2 = o_, x3 = h_; \
} while (0)

/* 16 gates, 5 deep */
#define QUICK_INVERSE_0(word, x0, x1, x2, x3) do { \
    word a_ = x0 ^ x1, b_ = ~x3, c_ = x0 | x1; \
    word d_ = a_ | b_, e_ = x2 ^ c_, f_ = x3 ^ a_, g_ = x3 & a_; \
    word h_ = x1 ^ d_, i_ = e_ ^ f_, j_ = x0 ^ g_, k_ = b_ ^ e_; \
    word l_ = h_ | e_, m_ = j_ & i_; \
    word n_ = l_ ^ i_, o_ = e_ ^ m_, p_ = j_ ^ l_; \
    x0 = n_, x1 = o_, x2 = k_, x3 = p_; \
} while (0)

/* 17 gates, 6 deep */
#define QUICK_SBOX_1(word, x0, x1, x2, x3) do { \
    word a_ = x0 & x3, b_ = x1 | x3, c_ = ~x1, d_ = ~x2; \
    word e_ = x2 & b_, f_ = x0 ^ c_, g_ = x3 ^ d_, h_ = a_ ^ b_; \
    word i_ = a_ | e_, j_ = x1 | f_, k_ = a_ ^ g_; \
    word l_ = i_ ^ f_, m_ = g_ ^ j_; \
    word n_ = l_ | k_, o_ = f_ ^ m_; \
    word p_ = m_ ^ n_, q_ = h_ ^ n_; \
    x0 = l_, x1 = p_, x2 = o_, x3 = q_; \
} while (0)

/* 19 gates, 4 deep */
#define QUICK_INVERSE_1(word, x0, x1, x2, x3) do { \
    word a_ = x1 ^ x2, b_ = x0 | x1, c_ = x2 | x3, d_ = ~x3, e_ = x0 ^ x3, f_ = x0 & x2, g_ = x1 | x3; \
    word h_ = x0 ^ a_, i_ = b_ & c_, j_ = d_ | e_, k_ = x3 ^ a_, l_ = d_ | f_; \
    word m_ = h_ & i_, n_ = b_ ^ j_, o_ = h_ & b_, p_ = h_ ^ g_; \
    word q_ = m_ ^ n_, r_ = m_ ^ k_, s_ = l_ ^ o_; \
    x0 = q_, x1 = r_, x2 = s_, x3 = p_; \
} while (0)

/* 15 gates, 4 deep */
#define QUICK_SBOX_2(word, x0, x1, x2, x3) do { \
    word a_ = x1 ^ x2, b_ = x0 & x2, c_ = x0 | x3; \
    word d_ = x3 ^ b_, e_ = x1 ^ c_, f_ = x0 ^ a_; \
    word g_ = a_ ^ d_, h_ = d_ & e_, i_ = e_ | f_, j_ = e_ & f_, k_ = x1 & d_, l_ = ~f_; \
    word m_ = h_ ^ i_, n_ = d_ ^ j_, o_ = k_ ^ l_; \
    x0 = g_, x1 = m_, x2 = n_, x3 = o_; \
} while (0)

/* 18 gates, 4 deep */
#define QUICK_INVERSE_2(word, x0, x1, x2, x3) do { \
    word a_ = x0 | x2, b_ = x0 ^ x2, c_ = ~x3, d_ = x0 & x2, e_ = x1 | x3, f_ = x0 ^ x1; \
    word g_ = x1 & a_, h_ = x1 & c_, i_ = c_ | d_, j_ = e_ & f_; \
    word k_ = x2 & g_, l_ = b_ ^ h_, m_ = x2 & i_, n_ = i_ ^ j_, o_ = g_ ^ i_; \
    word p_ = k_ ^ l_, q_ = m_ ^ j_, r_ = l_ ^ n_; \
    x0 = p_, x1 = q_, x2 = r_, x3 = o_; \
} while (0)

/* 19 gates, 4 deep */
#define QUICK_SBOX_3(word, x0, x1, x2, x3) do { \
    word a_ = x1 & x3, b_ = x1 & x2, c_ = x0 ^ x1, d_ = x2 ^ x3, e_ = x0 | x3, f_ = x1 ^ x2; \
    word g_ = b_ ^ c_, h_ = d_ & e_, i_ = x3 | c_, j_ = a_ & c_; \
    word k_ = g_ | h_, l_ = i_ ^ j_, m_ = x0 & g_, n_ = d_ ^ j_, o_ = h_ ^ f_; \
    word p_ = a_ ^ k_, q_ = h_ ^ l_, r_ = m_ ^ n_, s_ = m_ ^ o_; \
    x0 = p_, x1 = q_, x2 = r_, x3 = s_; \
} while (0)

/* 20 gates, 4 deep */
#define QUICK_INVERSE_3(word, x0, x1, x2, x3) do { \
    word a_ = x0 | x3, b_ = x2 | x3, c_ = x0 ^ x1, d_ = x0 & x3, e_ = x1 | x2, f_ = x2 & x3; \
    word g_ = x1 & b_, h_ = x2 ^ c_, i_ = c_ & d_, j_ = d_ ^ e_, k_ = x0 & c_; \
    word l_ = a_ ^ g_, m_ = a_ | g_, n_ = h_ | i_, o_ = h_ | k_, p_ = i_ ^ f_; \
    word q_ = x2 ^ l_, r_ = m_ ^ n_, s_ = m_ & j_, t_ = o_ ^ p_; \
    x0 = q_, x1 = r_, x2 = s_, x3 = t_; \
} while (0)

/* 17 gates, 6 deep */
#define QUICK_SBOX_4(word, x0, x1, x2, x3) do { \
    word a_ = x1 & x3, b_ = ~x1, c_ = x2 | x3; \
    word d_ = x2 ^ a_, e_ = x3 ^ b_, f_ = b_ ^ x2; \
    word g_ = x0 | e_, h_ = x0 ^ e_, i_ = x0 ^ d_, j_ = x0 & f_; \
    word k_ = d_ ^ g_, l_ = h_ & c_; \
    word m_ = x3 | l_, n_ = l_ | j_, o_ = x1 | k_; \
    word p_ = m_ ^ i_, q_ = h_ ^ o_; \
    x0 = k_, x1 = p_, x2 = n_, x3 = q_; \
} while (0)

/* 19 gates, 5 deep */
#define QUICK_INVERSE_4(word, x0, x1, x2, x3) do { \
    word a_ = ~x3, b_ = x1 ^ x2, c_ = x0 & x3, d_ = x0 ^ x1, e_ = x1 | x3; \
    word f_ = x2 | a_, g_ = b_ | c_, h_ = x0 & b_, i_ = x2 | c_, j_ = d_ & e_, k_ = x2 & a_; \
    word l_ = x0 ^ f_, m_ = x3 ^ h_, n_ = j_ ^ k_; \
    word o_ = l_ ^ g_, p_ = m_ ^ i_, q_ = m_ & n_, r_ = l_ ^ n_; \
    word s_ = q_ ^ r_; \
    x0 = o_, x1 = p_, x2 = s_, x3 = n_; \
} while (0)

/* 17 gates, 5 deep */
#define QUICK_SBOX_5(word, x0, x1, x2, x3) do { \
    word a_ = x0 | x1, b_ = x0 ^ x2, c_ = ~x3; \
    word d_ = a_ ^ b_, e_ = x0 ^ c_, f_ = x0 & b_, g_ = x3 & b_; \
    word h_ = x1 ^ e_, i_ = d_ & c_, j_ = d_ ^ e_; \
    word k_ = c_ | h_, l_ = h_ ^ i_, m_ = h_ | g_, n_ = h_ & f_; \
    word o_ = d_ ^ k_, p_ = f_ ^ m_, q_ = j_ ^ n_; \
    x0 = o_, x1 = l_, x2 = p_, x3 = q_; \
} while (0)

/* 18 gates, 4 deep */
#define QUICK_INVERSE_5(word, x0, x1, x2, x3) do { \
    word a_ = x1 & x3, b_ = x0 ^ x3, c_ = x1 & x2, d_ = x1 ^ x2, e_ = x0 & x3, f_ = x0 | x1, g_ = ~x0; \
    word h_ = a_ | b_, i_ = d_ ^ e_, j_ = f_ ^ d_, k_ = x2 ^ g_; \
    word l_ = h_ ^ c_, m_ = i_ & f_, n_ = j_ | e_, o_ = j_ | k_; \
    word p_ = h_ ^ m_, q_ = a_ ^ n_, r_ = i_ ^ o_; \
    x0 = l_, x1 = p_, x2 = q_, x3 = r_; \
} while (0)

/* 20 gates, 7 deep */
#define QUICK_SBOX_6(word, x0, x1, x2, x3) do { \
    word a_ = ~x3, b_ = x0 ^ x1, c_ = x1 & x2, d_ = x0 ^ x3, e_ = x0 | x3; \
    word f_ = x1 | a_, g_ = c_ & d_, h_ = x2 ^ a_, i_ = c_ ^ d_; \
    word j_ = x3 & f_, k_ = b_ ^ h_; \
    word l_ = x2 ^ j_, m_ = k_ ^ e_, n_ = k_ | i_; \
    word o_ = b_ | l_, p_ = f_ ^ n_; \
    word q_ = o_ ^ g_, r_ = x2 ^ o_; \
    word s_ = a_ ^ q_, t_ = n_ ^ r_; \
    x0 = s_, x1 = m_, x2 = t_, x3 = p_; \
} while (0)

/* 18 gates, 6 deep */
#define QUICK_INVERSE_6(word, x0, x1, x2, x3) do { \
    word a_ = x1 ^ x3, b_ = ~x0, c_ = x1 | x2, d_ = x1 & x3, e_ = x2 & x3; \
    word f_ = x2 ^ b_; \
    word g_ = x0 | f_, h_ = f_ ^ c_, i_ = f_ | d_; \
    word j_ = a_ ^ g_, k_ = x0 | h_, l_ = h_ | d_, m_ = x3 & i_; \
    word n_ = k_ ^ i_, o_ = e_ ^ l_, p_ = x2 ^ k_; \
    word q_ = j_ ^ n_, r_ = p_ ^ m_; \
    x0 = q_, x1 = j_, x2 = o_, x3 = r_; \
} while (0)

/* 18 gates, 4 deep */
#define QUICK_SBOX_7(word, x0, x1, x2, x3) do { \
    word a_ = x0 ^ x1, b_ = ~x0, c_ = x2 ^ x3, d_ = x0 & x3, e_ = x1 & x2; \
    word f_ = a_ | b_, g_ = x2 | a_, h_ = d_ ^ e_, i_ = b_ ^ d_, j_ = x1 ^ c_; \
    word k_ = g_ & c_, l_ = i_ & j_, m_ = x2 ^ g_, n_ = f_ & g_; \
    word o_ = f_ ^ k_, p_ = h_ ^ l_, q_ = l_ | m_, r_ = h_ ^ n_; \
    x0 = o_, x1 = p_, x2 = q_, x3 = r_; \
} while (0)

/* 19 gates, 5 deep */
#define QUICK_INVERSE_7(word, x0, x1, x2, x3) do { \
    word a_ = ~x1, b_ = x2 ^ x3, c_ = x0 ^ x2, d_ = x2 & x3, e_ = x0 & x3; \
    word f_ = a_ | b_, g_ = x1 & c_, h_ = x1 | e_, i_ = b_ | e_, j_ = b_ & c_; \
    word k_ = x0 ^ f_, l_ = h_ ^ i_, m_ = x2 | g_, n_ = x3 & h_; \
    word o_ = k_ | g_, p_ = l_ ^ j_, q_ = m_ ^ n_; \
    word r_ = o_ ^ d_, s_ = o_ ^ l_; \
    x0 = r_, x1 = s_, x2 = p_, x3 = q_; \
} while (0)
