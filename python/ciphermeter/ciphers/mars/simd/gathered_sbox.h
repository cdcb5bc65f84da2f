/* MARS's S-box read from memory, a word at a time. */

struct cm_schedule {
    struct portable_schedule portable;
};

CM_INLINE void add_sbox(struct cm_schedule *schedule, const uint8_t *key) { (void)schedule, (void)key; }

CM_INLINE void make_indices(cm_vector indices[4], const cm_vector words[4]) { EACH_GROUP indices[g] = words[g]; }

CM_INLINE void look_up_byte(cm_vector entries[4], const struct cm_schedule *schedule, int half,
                            const cm_vector indices[4], int n) {
    (void)schedule;
    EACH_GROUP entries[g] = cm_gather(sbox + 256 * half, indices[g] >> 8 * n & 255);
}

CM_INLINE void look_up_nine(cm_vector entries[4], const struct cm_schedule *schedule, const cm_vector indices[4]) {
    (void)schedule;
    EACH_GROUP entries[g] = cm_gather(sbox, indices[g] & 511);
}
