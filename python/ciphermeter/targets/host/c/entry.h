/* What the harness knows of a build. It is compiled once, and linked with every cipher. */
#ifndef CM_ENTRY_H
#define CM_ENTRY_H

#include "ciphermeter.h"

enum { CM_OPERATION_ENCRYPT, CM_OPERATION_DECRYPT, CM_OPERATION_COMPRESS, CM_OPERATIONS };

typedef void cm_setup_function(struct cm_schedule *, const uint8_t *);
typedef void cm_block_function(const struct cm_schedule *, const uint8_t *, uint8_t *);
typedef void cm_bulk_function(const struct cm_schedule *, const uint8_t *, uint8_t *, size_t);

struct cm_operation {
    cm_setup_function *setup;
    cm_block_function *block;
    cm_bulk_function *bulk;
    size_t output_bytes; /* for each block of input */
};

extern const struct cm_operation cm_operations[CM_OPERATIONS];
extern const size_t cm_key_bytes, cm_block_bytes;
size_t cm_schedule_room(void);

/* The part of a set-up that is an adapter's own work, and not the cipher's. */
cm_setup_function cm_adapter_setup;

/* What cipherInit, makeKey and the block function last returned to the NIST adapter. */
extern int cm_returned[3];

#endif
