/* Compares a vector implementation with the portable one on every count of blocks, to past two full batches.
 *
 * The portable C is compiled apart, with its names changed to reference_. Each buffer ends where its allocation does,
 * so that AddressSanitizer sees one byte too many, and starts at an address that changes with the count. */
#define _POSIX_C_SOURCE 200112L
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ciphermeter.h"

typedef void setup_function(struct cm_schedule *, const uint8_t *);
typedef void block_function(const struct cm_schedule *, const uint8_t *, uint8_t *);
typedef void bulk_function(const struct cm_schedule *, const uint8_t *, uint8_t *, size_t);

setup_function reference_setup_encrypt, reference_setup_decrypt;
block_function reference_encrypt, reference_decrypt;
extern const size_t reference_schedule_bytes, batch_blocks;

enum { BEYOND = 8, KEYS = 4, JUNK = 0xa5 };

static uint8_t *allocate(size_t bytes) {
    static void *memory; /* gcc 12 takes the address of a local one to escape */
    if (posix_memalign(&memory, 64, bytes + !bytes)) abort();
    return memset(memory, JUNK, bytes);
}

static void randomise(uint8_t *bytes, size_t count) {
    static uint64_t state = 1998;
    while (count--) *bytes++ = (uint8_t)((state = state * 6364136223846793005u + 1442695040888963407u) >> 56);
}

static void insist(int holds, const char *operation, const char *what, size_t blocks) {
    if (holds) return;
    printf("%s of %zu blocks: %s\n", operation, blocks, what);
    exit(1);
}

static void compare(const char *operation, setup_function *setup, block_function *single, bulk_function *bulk,
                    setup_function *reference_setup, block_function *reference) {
    size_t most_blocks = 2 * batch_blocks + BEYOND, most_bytes = most_blocks * CM_BLOCK_BYTES;
    uint8_t key[CM_KEY_BYTES], one[CM_BLOCK_BYTES], *given = allocate(most_bytes), *expected = allocate(most_bytes);
    void *schedule = allocate(cm_schedule_bytes), *reference_schedule = allocate(reference_schedule_bytes);
    for (size_t blocks = 0; blocks <= most_blocks; blocks++) {
        if (blocks % (most_blocks / KEYS + 1) == 0) {
            randomise(key, sizeof key), randomise(given, most_bytes);
            setup(schedule, key), reference_setup(reference_schedule, key);
            for (size_t at = 0; at < most_bytes; at += CM_BLOCK_BYTES)
                reference(reference_schedule, given + at, expected + at);
            single(schedule, given, one);
            insist(!memcmp(one, expected, sizeof one), operation, "a single block differs", blocks);
        }
        size_t bytes = blocks * CM_BLOCK_BYTES, in_offset = 1 + blocks % 63, out_offset = blocks * 7 % 64;
        uint8_t *in = allocate(in_offset + bytes) + in_offset, *out = allocate(out_offset + bytes) + out_offset;
        memcpy(in, given, bytes);
        bulk(schedule, in, out, blocks);
        insist(!memcmp(out, expected, bytes), operation, "differs", blocks);
        insist(!memcmp(in, given, bytes), operation, "changes its input", blocks);
        bulk(schedule, in, in, blocks);
        insist(!memcmp(in, expected, bytes), operation, "differs in place", blocks);
        insist(in[-1] == JUNK && (!out_offset || out[-1] == JUNK), operation, "writes before its output", blocks);
        free(in - in_offset), free(out - out_offset);
    }
    free(schedule), free(reference_schedule), free(given), free(expected);
}

int main(void) {
#define COMPARE(name) \
    compare(#name, cm_setup_##name, cm_##name, cm_##name##_blocks, reference_setup_##name, reference_##name)
    COMPARE(encrypt);
    COMPARE(decrypt);
    return 0;
}
