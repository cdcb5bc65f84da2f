/* MARS's S-box read from memory, a word at a time. */

struct cm_schedule {
    struct portable_schedule portable;
};

CM_INLINE void add_sbox(struct cm_schedule *schedule, const uint8_t *key) { (void)schedule, (void)key; }

CM_INLINE void make_indices(cm_vector indices[4], const cm_vector words[4]) { EACH_GROUP indices[g] = words[g]; }

#ifdef HW
CM_INLINE cm_vector gather(const uint32_t *t, cm_vector i) { return (cm_vector)_mm256_i32gather_epi32((const int *)t, (cm_native)i, 4); }
CM_INLINE void look_up_byte(cm_vector entries[4], const struct cm_schedule *schedule, int half,
                            const cm_vector indices[4], int n) {
    (void)schedule;
    EACH_GROUP entries[g] = gather(sbox + 256 * half, indices[g] >> 8 * n & 255);
}

CM_INLINE void look_up_nine(cm_vector entries[4], const struct cm_schedule *schedule, const cm_vector indices[4]) {
    (void)schedule;
    EACH_GROUP entries[g] = gather(sbox, indices[g] & 511);
}
#else
#define B(i) _mm256_set1_epi32((int)t[mask == 255 ? p[4*i] : *(const uint32_t *)(p + 4*i)])
CM_INLINE cm_vector gather(const uint32_t *t, const uint8_t *p, int mask) {
  return (cm_vector)_mm256_blend_epi32(_mm256_blend_epi32(_mm256_blend_epi32(B(0),B(1),2),_mm256_blend_epi32(B(2),B(3),8),12),
     _mm256_blend_epi32(_mm256_blend_epi32(B(4),B(5),32),_mm256_blend_epi32(B(6),B(7),128),192), 240);
}
CM_INLINE void look_up_byte(cm_vector entries[4], const struct cm_schedule *schedule, int half,
                            const cm_vector indices[4], int n) {
    (void)schedule;
    __asm__("" : "+r"(indices) : "m"(*(const cm_vector (*)[4])indices));
    EACH_GROUP entries[g] = gather(sbox + 256 * half, (const uint8_t *)(indices + g) + n, 255);
}

CM_INLINE void look_up_nine(cm_vector entries[4], const struct cm_schedule *schedule, const cm_vector indices[4]) {
    (void)schedule;
    cm_vector m[4];
    EACH_GROUP m[g] = indices[g] & 511;
    __asm__("" : "+m"(m));
    EACH_GROUP entries[g] = gather(sbox, (const uint8_t *)(m + g), 511);
}
#endif
