/* Compiled with each cipher: lists its functions, and supplies the optional ones that it leaves out. */
#include "entry.h"

#ifndef CM_SCHEDULE_EXTRA
#define CM_SCHEDULE_EXTRA 0
#endif

#define BLOCK_BY_BLOCK(function, output_bytes)                                                      \
    __attribute__((weak)) void function##_blocks(const struct cm_schedule *schedule,                \
                                                 const uint8_t *in, uint8_t *out, size_t blocks)    \
    {                                                                                               \
        for (; blocks > 0; blocks--, in += CM_BLOCK_BYTES, out += output_bytes)                     \
            function(schedule, in, out);                                                            \
    }

#if CM_ENCRYPT
BLOCK_BY_BLOCK(cm_encrypt, CM_BLOCK_BYTES)
#endif
#if CM_DECRYPT
BLOCK_BY_BLOCK(cm_decrypt, CM_BLOCK_BYTES)
#endif
#if CM_COMPRESS
BLOCK_BY_BLOCK(cm_compress, CM_KEY_BYTES)

/* For Python: the step over several blocks in turn, which updates `value`. */
void cm_compress_chain(struct cm_schedule *schedule, const uint8_t *in, uint8_t *value, size_t blocks)
{
    for (; blocks > 0; blocks--, in += CM_BLOCK_BYTES) {
        cm_setup_compress(schedule, value);
        cm_compress(schedule, in, value);
    }
}
#endif

const struct cm_operation cm_operations[CM_OPERATIONS] = {
#if CM_ENCRYPT
    [CM_OPERATION_ENCRYPT] = {cm_setup_encrypt, cm_encrypt, cm_encrypt_blocks, CM_BLOCK_BYTES},
#endif
#if CM_DECRYPT
    [CM_OPERATION_DECRYPT] = {cm_setup_decrypt, cm_decrypt, cm_decrypt_blocks, CM_BLOCK_BYTES},
#endif
#if CM_COMPRESS
    [CM_OPERATION_COMPRESS] = {cm_setup_compress, cm_compress, cm_compress_blocks, CM_KEY_BYTES},
#endif
};

const size_t cm_key_bytes = CM_KEY_BYTES, cm_block_bytes = CM_BLOCK_BYTES;
int cm_returned[3];

size_t cm_schedule_room(void)
{
    return cm_schedule_bytes + CM_SCHEDULE_EXTRA;
}

#ifndef CM_ADAPTER_SETUP
void cm_adapter_setup(struct cm_schedule *schedule, const uint8_t *key)
{
    (void)schedule;
    (void)key;
}
#endif
