/* The interface between a cipher's C and ciphermeter. See docs/c-interface.md.
 *
 * One build serves one key size, block size and round count. The tool defines
 *   CM_KEY_BITS, CM_BLOCK_BITS, CM_ROUNDS
 *   CM_ENCRYPT, CM_DECRYPT     1 if that direction is wanted; on a small chip only one is
 *
 * The cipher defines struct cm_schedule, follows it with CM_SCHEDULE_SIZE, and defines the functions below.
 * `in` and `out` may be the same buffer, and nothing but the schedule is aligned.
 */
#ifndef CIPHERMETER_H
#define CIPHERMETER_H

#include <stddef.h>
#include <stdint.h>

#define CM_KEY_BYTES (CM_KEY_BITS / 8)
#define CM_BLOCK_BYTES (CM_BLOCK_BITS / 8)

struct cm_schedule;
extern const size_t cm_schedule_bytes;
#define CM_SCHEDULE_SIZE const size_t cm_schedule_bytes = sizeof(struct cm_schedule)

void cm_setup_encrypt(struct cm_schedule *schedule, const uint8_t *key);
void cm_setup_decrypt(struct cm_schedule *schedule, const uint8_t *key);
void cm_encrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out);
void cm_decrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out);

/* Optional, for code that gains from independent blocks. Without them the tool calls the above in a loop. */
void cm_encrypt_blocks(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out, size_t blocks);
void cm_decrypt_blocks(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out, size_t blocks);

/* A compression step defines these two instead. The chaining value is the key, and `out` gets the next. */
void cm_setup_compress(struct cm_schedule *schedule, const uint8_t *chaining_value);
void cm_compress(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out);

/* Declare a table as `static const uint8_t name[] CM_TABLE`, and read it as `CM_READ(name[i])`.
 * On an AVR it then stays in flash. */
#if defined(__AVR__)
#define CM_TABLE
#define CM_READ(element) (element)
#else
#define CM_TABLE
#define CM_READ(element) (element)
#endif

#endif
