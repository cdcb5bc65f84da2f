/* Words, bytes and rotations for portable C, and the few hints that compilers need. See docs/ciphers.md. */
#ifndef CIPHERMETER_WORDS_H
#define CIPHERMETER_WORDS_H

#include "ciphermeter.h"

/* 1 on a CPU with 64-bit registers, which also has caches and runs several instructions at once. */
#if defined(__GNUC__) && __SIZEOF_POINTER__ >= 8
#define CM_WIDE_CPU 1
#else
#define CM_WIDE_CPU 0
#endif

/* CM_INLINE starts a cipher's inner function. CM_HELPER starts one of this header's: SDCC would keep a static one
 * even if nothing called it. */
#if defined(__SDCC)
#define CM_INLINE static
#define CM_HELPER inline
#elif defined(__GNUC__) && defined(__OPTIMIZE__)
#define CM_HELPER static inline __attribute__((always_inline))
#if defined(__OPTIMIZE_SIZE__)
#define CM_INLINE static inline
#else
#define CM_INLINE CM_HELPER
#endif
#else
#define CM_INLINE static inline
#define CM_HELPER static inline
#endif

/* CM_UNROLL goes before a short loop, so that its indices become constants and its arrays registers.
 * CM_UNROLL_ROUNDS goes before a long one, which a microcontroller has no room to unroll. */
#if !defined(__OPTIMIZE__) || defined(__OPTIMIZE_SIZE__)
#define CM_UNROLL
#elif defined(__clang__)
#pragma clang diagnostic ignored "-Wpass-failed"
#define CM_UNROLL _Pragma("clang loop unroll(full)")
#elif __GNUC__ >= 8
#define CM_UNROLL _Pragma("GCC unroll 160")
#else
#define CM_UNROLL
#endif
#if CM_WIDE_CPU
#define CM_UNROLL_ROUNDS CM_UNROLL
#else
#define CM_UNROLL_ROUNDS
#endif

/* Hides a variable's origin from the optimiser. It emits no instruction. */
#if defined(__GNUC__)
#define CM_HIDE(variable) __asm__("" : "+r"(variable))
#else
#define CM_HIDE(variable) (void)0
#endif

/* Parentheses that the compiler respects. Left alone it may turn a tree of XORs or sums into one long chain. */
CM_HELPER uint32_t cm_group32(uint32_t x) {
#if CM_WIDE_CPU
    CM_HIDE(x);
#endif
    return x;
}

CM_HELPER uint64_t cm_group64(uint64_t x) {
#if CM_WIDE_CPU
    CM_HIDE(x);
#endif
    return x;
}

/* A byte in a register. A wide CPU is quicker when it need not narrow and widen it at each step. */
#if CM_WIDE_CPU
typedef uint32_t cm_fast8;
#else
typedef uint8_t cm_fast8;
#endif

CM_HELPER cm_fast8 cm_group8(cm_fast8 x) { return CM_WIDE_CPU ? (cm_fast8)cm_group32(x) : x; }

/* Byte n of a word; byte 0 is the least significant. */
#define CM_BYTE(word, n) ((uint8_t)((word) >> 8 * (n)))

/* Rotations use the low bits of the count. With CM_NO_ROTATE the compiler sees only two shifts and an OR. */
#if defined(CM_NO_ROTATE)
#define CM_SPLIT_ROTATION(half) CM_HIDE(half)
#else
#define CM_SPLIT_ROTATION(half) (void)0
#endif

#define CM_ROTATION(name, bits, towards, away) \
    CM_HELPER uint##bits##_t name(uint##bits##_t x, unsigned count) { \
        uint##bits##_t wrapped = (uint##bits##_t)((x + 0u) away(-count & (bits - 1))); \
        CM_SPLIT_ROTATION(wrapped); \
        return (uint##bits##_t)((x + 0u) towards(count & (bits - 1)) | wrapped); \
    }

CM_ROTATION(cm_rotl8, 8, <<, >>)
CM_ROTATION(cm_rotr16, 16, >>, <<)
CM_ROTATION(cm_rotl64, 64, <<, >>)
CM_ROTATION(cm_rotr64, 64, >>, <<)

#if defined(__AVR__) && !defined(CM_NO_ROTATE)
/* An AVR shifts one bit at a time, but moves whole bytes for nothing: go to the nearest byte, then step. */
CM_HELPER uint32_t cm_rotl32(uint32_t x, unsigned count) {
    int8_t steps = (int8_t)(((count + 3) & 7) - 3);
    if ((count + 3) & 16) x = x << 16 | x >> 16;
    if ((count + 3) & 8) x = x << 8 | x >> 24;
    for (; steps > 0; steps--) x = x << 1 | x >> 31;
    for (; steps < 0; steps++) x = x >> 1 | x << 31;
    return x;
}

CM_HELPER uint32_t cm_rotr32(uint32_t x, unsigned count) { return cm_rotl32(x, -count); }
#else
CM_ROTATION(cm_rotl32, 32, <<, >>)
CM_ROTATION(cm_rotr32, 32, >>, <<)
#endif

/* Exchanges the bits of `low` that `mask` selects with those of `high` that lie `distance` places further left. */
#define CM_EXCHANGE_BITS(word, high, low, distance, mask) do { \
    word cm_difference = (word)(((high) >> (distance) ^ (low)) & (mask)); \
    (low) ^= cm_difference; \
    (high) ^= (word)(cm_difference << (distance)); \
} while (0)

/* Loads and stores in either byte order, at any alignment. */
#if CM_WIDE_CPU && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define CM_AS_IS(x) (x)

/* The barrier keeps neighbouring stores out of vector registers, a detour that delays the next block. */
#define CM_ACCESS(order, bits, arrange) \
    CM_HELPER uint##bits##_t cm_load_##order##bits(const uint8_t *bytes) { \
        uint##bits##_t x; \
        __builtin_memcpy(&x, bytes, sizeof x); \
        return arrange(x); \
    } \
    CM_HELPER void cm_store_##order##bits(uint8_t *bytes, uint##bits##_t x) { \
        x = arrange(x); \
        __builtin_memcpy(bytes, &x, sizeof x); \
        __asm__("" : "+m"(*bytes)); \
    }

CM_ACCESS(le, 32, CM_AS_IS)
CM_ACCESS(le, 64, CM_AS_IS)
CM_ACCESS(be, 32, __builtin_bswap32)
CM_ACCESS(be, 64, __builtin_bswap64)
#else
CM_HELPER uint32_t cm_load_le32(const uint8_t *bytes) {
    return (uint32_t)((unsigned)bytes[3] << 8 | bytes[2]) << 16 | ((unsigned)bytes[1] << 8 | bytes[0]);
}

CM_HELPER uint32_t cm_load_be32(const uint8_t *bytes) {
    return (uint32_t)((unsigned)bytes[0] << 8 | bytes[1]) << 16 | ((unsigned)bytes[2] << 8 | bytes[3]);
}

CM_HELPER void cm_store_le32(uint8_t *bytes, uint32_t x) {
    bytes[0] = CM_BYTE(x, 0), bytes[1] = CM_BYTE(x, 1), bytes[2] = CM_BYTE(x, 2), bytes[3] = CM_BYTE(x, 3);
}

CM_HELPER void cm_store_be32(uint8_t *bytes, uint32_t x) {
    bytes[0] = CM_BYTE(x, 3), bytes[1] = CM_BYTE(x, 2), bytes[2] = CM_BYTE(x, 1), bytes[3] = CM_BYTE(x, 0);
}

CM_HELPER uint64_t cm_load_le64(const uint8_t *bytes) {
    return (uint64_t)cm_load_le32(bytes + 4) << 32 | cm_load_le32(bytes);
}

CM_HELPER uint64_t cm_load_be64(const uint8_t *bytes) {
    return (uint64_t)cm_load_be32(bytes) << 32 | cm_load_be32(bytes + 4);
}

CM_HELPER void cm_store_le64(uint8_t *bytes, uint64_t x) {
    cm_store_le32(bytes, (uint32_t)x);
    cm_store_le32(bytes + 4, (uint32_t)(x >> 32));
}

CM_HELPER void cm_store_be64(uint8_t *bytes, uint64_t x) {
    cm_store_be32(bytes, (uint32_t)(x >> 32));
    cm_store_be32(bytes + 4, (uint32_t)x);
}
#endif

#endif
