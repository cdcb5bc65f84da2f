/* MARS's S-box as byte permutes: each byte of an entry has a table of its own, which serves 64 words at once. */

struct cm_schedule {
    uint8_t planes[4][512];
    struct portable_schedule portable;
};

static void add_sbox(struct cm_schedule *schedule, const uint8_t *key) {
    (void)key;
    for (int at = 0; at < 512; at += CM_VECTOR_WORDS) {
        CM_EACH(n, 4) cm_store_low_bytes(&schedule->planes[n][at], cm_load(sbox + at) >> 8 * n);
    }
}

CM_INLINE void make_indices(cm_vector planes[4], const cm_vector words[4]) {
    EACH_GROUP planes[g] = words[g];
    cm_to_planes(planes);
}

CM_INLINE void look_up_byte(cm_vector entries[4], const struct cm_schedule *schedule, int half,
                            const cm_vector planes[4], int n) {
    CM_READ_AFRESH(schedule);
    CM_EACH(i, 4) entries[i] = cm_look_up(schedule->planes[i] + 256 * half, planes[n]);
    cm_from_planes(entries);
}

CM_INLINE void look_up_nine(cm_vector entries[4], const struct cm_schedule *schedule, const cm_vector planes[4]) {
    __mmask64 in_s1 = _mm512_movepi8_mask((cm_native)(planes[1] << 7));
    CM_READ_AFRESH(schedule);
    CM_EACH(i, 4) {
        cm_vector s0 = cm_look_up(schedule->planes[i], planes[0]);
        cm_vector s1 = cm_look_up(schedule->planes[i] + 256, planes[0]);
        entries[i] = (cm_vector)_mm512_mask_blend_epi8(in_s1, (cm_native)s0, (cm_native)s1);
    }
    cm_from_planes(entries);
}
