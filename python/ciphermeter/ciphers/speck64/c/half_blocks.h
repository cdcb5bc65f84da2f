/* Speck and Simon work on little-endian words of half a block. A block is the word y, then the word x. */
#include "ciphermeter_words.h"

#if CM_BLOCK_BITS == 64
typedef uint32_t word;
#define load cm_load_le32
#define store cm_store_le32
#define rotl cm_rotl32
#define rotr cm_rotr32
#define group cm_group32
#else
typedef uint64_t word;
#define load cm_load_le64
#define store cm_store_le64
#define rotl cm_rotl64
#define rotr cm_rotr64
#define group cm_group64
#endif

#define WORD_BYTES (CM_BLOCK_BYTES / 2)
#define KEY_WORDS (CM_KEY_BYTES / WORD_BYTES)

struct cm_schedule {
    word subkeys[CM_ROUNDS];
};
CM_SCHEDULE_SIZE;
