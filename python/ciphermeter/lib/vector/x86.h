/* The x86 side of ciphermeter_vectors.h. */
#if VECTOR_BITS == 128
#include <tmmintrin.h>
typedef __m128i cm_native;
#define CM_X86(name) _mm_##name
#define CM_WIDEN(x) (x)
#elif VECTOR_BITS == 256
#include <immintrin.h>
typedef __m256i cm_native;
#define CM_X86(name) _mm256_##name
#define CM_WIDEN _mm256_broadcastsi128_si256
#elif VECTOR_BITS == 512
#include <immintrin.h>
typedef __m512i cm_native;
#define CM_X86(name) _mm512_##name
#define CM_WIDEN _mm512_broadcast_i32x4
#else
#error "VECTOR_BITS must be 128, 256 or 512"
#endif

#define CM_BINARY(name, a, b) ((cm_vector)CM_X86(name)((cm_native)(a), (cm_native)(b)))
#define CM_ZIP(bits, half, a, b) CM_ZIP_##half(bits, a, b)
#define CM_ZIP_low(bits, a, b) CM_BINARY(unpacklo_epi##bits, a, b)
#define CM_ZIP_high(bits, a, b) CM_BINARY(unpackhi_epi##bits, a, b)

CM_HELPER cm_vector cm_repeat(const void *bytes) { return (cm_vector)CM_WIDEN(_mm_loadu_si128(bytes)); }
CM_HELPER cm_vector cm_shuffle(cm_vector table, cm_vector indices) { return CM_BINARY(shuffle_epi8, table, indices); }

#if VECTOR_BITS == 512
/* Any function of three bits: bit n of the table is the result when a, b and c spell n. */
#define cm_ternary(a, b, c, table) \
    ((cm_vector)_mm512_ternarylogic_epi32((cm_native)(a), (cm_native)(b), (cm_native)(c), table))
#define CM_ROTL(x, count) ((cm_vector)_mm512_rol_epi32((cm_native)(x), count))

CM_HELPER cm_vector cm_rotl_each(cm_vector x, cm_vector counts) { return CM_BINARY(rolv_epi32, x, counts); }
CM_HELPER cm_vector cm_rotr_each(cm_vector x, cm_vector counts) { return CM_BINARY(rorv_epi32, x, counts); }
CM_HELPER cm_vector cm_xor3(cm_vector a, cm_vector b, cm_vector c) { return cm_ternary(a, b, c, 0x96); }
CM_HELPER cm_vector cm_select(cm_vector mask, cm_vector a, cm_vector b) { return cm_ternary(a, b, mask, 0xe4); }

#if defined(__AVX512VBMI__)
CM_HELPER void cm_store_low_bytes(void *bytes, cm_vector x) {
    _mm_storeu_si128(bytes, _mm512_cvtepi32_epi8((cm_native)x));
}

/* Replaces each byte by an entry of a table of 256. */
CM_HELPER cm_vector cm_look_up(const uint8_t *table, cm_vector x) {
    cm_native halves[2];
    CM_UNROLL for (int i = 0; i < 2; i++, table += 128)
        halves[i] = _mm512_permutex2var_epi8((cm_native)cm_load(table), (cm_native)x, (cm_native)cm_load(table + 64));
    return (cm_vector)_mm512_mask_blend_epi8(_mm512_movepi8_mask((cm_native)x), halves[0], halves[1]);
}
#endif
#else
#define CM_ROTL(x, count) ((x) << (count) | (x) >> (32 - (count)))

CM_HELPER cm_vector cm_xor3(cm_vector a, cm_vector b, cm_vector c) { return a ^ b ^ c; }
CM_HELPER cm_vector cm_select(cm_vector mask, cm_vector a, cm_vector b) { return b ^ (mask & (a ^ b)); }

#if VECTOR_BITS == 256
CM_HELPER cm_vector cm_gather(const uint32_t *table, cm_vector indices) {
    return (cm_vector)_mm256_i32gather_epi32((const int *)table, (cm_native)indices, sizeof *table);
}

/* Unlike C's shifts, these instructions give zero for a count of 32. */
CM_HELPER cm_vector cm_rotl_each(cm_vector x, cm_vector counts) {
    return CM_BINARY(sllv_epi32, x, counts & 31) | CM_BINARY(srlv_epi32, x, 32 - (counts & 31));
}

CM_HELPER cm_vector cm_rotr_each(cm_vector x, cm_vector counts) {
    return CM_BINARY(srlv_epi32, x, counts & 31) | CM_BINARY(sllv_epi32, x, 32 - (counts & 31));
}
#endif
#endif
