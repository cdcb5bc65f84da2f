/* Ends what portable_begin.h began. */
#pragma pop_macro("CM_SCHEDULE_SIZE")
#undef cm_schedule
#undef cm_setup_encrypt
#undef cm_setup_decrypt
#undef cm_encrypt
#undef cm_decrypt

/* Defines an operation's set-up and single block, for a schedule whose member `portable` is the portable one.
 * `extend(schedule, key)` fills in the rest. */
#define CM_EXTEND_PORTABLE(operation, extend) \
    void cm_setup_##operation(struct cm_schedule *schedule, const uint8_t *key) { \
        cm_portable_setup_##operation(&schedule->portable, key); \
        extend(schedule, key); \
    } \
    void cm_##operation(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) { \
        cm_portable_##operation(&schedule->portable, in, out); \
    }
