/* The AES instructions of x86 and of Arm, on one block (NAME_block) and on a vector of them (NAME_vector).
 *
 * x86 adds a subkey at the end of a round and Arm at the start, so a round is given both and uses one:
 *   enter(x, first)                       middle(x, before, after, decrypting)
 *   last(x, before, after, decrypting)    unmix_block(x), the inverse of the column mix
 *   finish(x, after)                      adds `after` if middle() has not */
#if defined(__aarch64__)
typedef uint8x16_t block;

#define DEFINE_ROUNDS(name, type, prefix) \
    CM_INLINE type enter_##name(type x, type first) { return (void)first, x; } \
    CM_INLINE type finish_##name(type x, type after) { return x ^ after; } \
    CM_INLINE type middle_##name(type x, type before, type after, int decrypting) { \
        return (void)after, decrypting ? vaesimcq_u8(vaesdq_u8(x, before)) : vaesmcq_u8(vaeseq_u8(x, before)); \
    } \
    CM_INLINE type last_##name(type x, type before, type after, int decrypting) { \
        return (decrypting ? vaesdq_u8(x, before) : vaeseq_u8(x, before)) ^ after; \
    }
#define unmix_block vaesimcq_u8
#else
#include <wmmintrin.h>
typedef __m128i block;

#define DEFINE_ROUNDS(name, type, prefix) \
    CM_INLINE type enter_##name(type x, type first) { return x ^ first; } \
    CM_INLINE type finish_##name(type x, type after) { return (void)after, x; } \
    CM_INLINE type middle_##name(type x, type before, type after, int decrypting) { \
        return (void)before, decrypting ? prefix(aesdec)(x, after) : prefix(aesenc)(x, after); \
    } \
    CM_INLINE type last_##name(type x, type before, type after, int decrypting) { \
        return (void)before, decrypting ? prefix(aesdeclast)(x, after) : prefix(aesenclast)(x, after); \
    }
#define unmix_block _mm_aesimc_si128
#define ON_BLOCK(name) _mm_##name##_si128
#if VECTOR_BITS == 128
#define ON_VECTOR ON_BLOCK
#else
#define ON_VECTOR(name) CM_X86(name##_epi128)
#endif
#endif

DEFINE_ROUNDS(block, block, ON_BLOCK)
DEFINE_ROUNDS(vector, cm_native, ON_VECTOR)
