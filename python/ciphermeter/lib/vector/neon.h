/* The side of ciphermeter_vectors.h for 64-bit Arm. */
#include <arm_neon.h>

#if VECTOR_BITS != 128 || __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "the NEON code is for VECTOR_BITS = 128 on a little-endian CPU"
#endif

typedef uint8x16_t cm_native;

#define CM_ZIP(bits, half, a, b) ((cm_vector)CM_ZIP_##half(bits)((CM_LANES_##bits)(a), (CM_LANES_##bits)(b)))
#define CM_ZIP_low(bits) vzip1q_u##bits
#define CM_ZIP_high(bits) vzip2q_u##bits
#define CM_LANES_8 uint8x16_t
#define CM_LANES_16 uint16x8_t
#define CM_LANES_32 uint32x4_t
#define CM_LANES_64 uint64x2_t

#define CM_ROTL(x, count) ((cm_vector)vsriq_n_u32((uint32x4_t)((x) << (count)), (uint32x4_t)(x), 32 - (count)))

CM_HELPER cm_vector cm_repeat(const void *bytes) { return cm_load(bytes); }
CM_HELPER cm_vector cm_xor3(cm_vector a, cm_vector b, cm_vector c) { return a ^ b ^ c; }

CM_HELPER cm_vector cm_shuffle(cm_vector table, cm_vector indices) {
    return (cm_vector)vqtbl1q_u8((cm_native)table, (cm_native)indices);
}

CM_HELPER cm_vector cm_select(cm_vector mask, cm_vector a, cm_vector b) {
    return (cm_vector)vbslq_u8((cm_native)mask, (cm_native)a, (cm_native)b);
}

CM_HELPER cm_vector cm_gather(const uint32_t *table, cm_vector indices) {
    return (cm_vector){table[indices[0]], table[indices[1]], table[indices[2]], table[indices[3]]};
}

/* A negative count shifts to the right, and one of -32 gives zero. */
CM_HELPER cm_vector cm_rotl_each(cm_vector x, cm_vector counts) {
    int32x4_t left = (int32x4_t)(counts & 31);
    return (cm_vector)(vshlq_u32((uint32x4_t)x, left) | vshlq_u32((uint32x4_t)x, left - 32));
}

CM_HELPER cm_vector cm_rotr_each(cm_vector x, cm_vector counts) { return cm_rotl_each(x, -counts); }
