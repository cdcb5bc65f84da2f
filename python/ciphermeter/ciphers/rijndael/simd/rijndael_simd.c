/* Rijndael on the CPU's AES instructions, with no table. */
#include "ciphermeter_vectors.h"
#include "instructions.h"

#define COLUMNS (CM_BLOCK_BITS / 32)
#define KEY_COLUMNS (CM_KEY_BITS / 32)

/* A subkey is one or two registers. They are stored in the order of their use. */
struct cm_schedule {
    uint32_t subkeys[CM_ROUNDS + 1][COLUMNS == 4 ? 4 : 8];
};
CM_SCHEDULE_SIZE;

typedef uint32_t columns __attribute__((vector_size(16)));

CM_INLINE block load_block(const void *bytes) {
    block x;
    memcpy(&x, bytes, sizeof x);
    return x;
}

/* The S-box on each byte of a column. When all four columns are equal, shifting the rows does nothing. */
CM_INLINE columns substitute(columns x) { return (columns)last_block((block)x, (block){0}, (block){0}, 0); }

/* Each column is held four times over, so that none has to leave the vector registers. */
CM_INLINE void expand_key(struct cm_schedule *schedule, const uint8_t *key, int decrypting) {
    columns window[KEY_COLUMNS], column = {0};
    uint32_t constant = 1;
    if (COLUMNS == 6) memset(schedule, 0, sizeof *schedule);
    CM_EACH(n, COLUMNS * (CM_ROUNDS + 1)) {
        int i = n % KEY_COLUMNS, round = n / COLUMNS;
        if (n < KEY_COLUMNS) {
            column = (columns){0} + cm_load_le32(key + 4 * n);
        } else if (i == 0) {
            column = substitute(column >> 8 | column << 24) ^ (window[i] ^ constant);
            constant = constant << 1 ^ (constant >> 7) * 0x11b;
        } else {
            column = (KEY_COLUMNS == 8 && i == 4 ? substitute(column) : column) ^ window[i];
        }
        window[i] = column;
        columns stored = decrypting && round > 0 && round < CM_ROUNDS ? (columns)unmix_block((block)column) : column;
        schedule->subkeys[decrypting ? CM_ROUNDS - round : round][n % COLUMNS] = stored[0];
    }
}

#if COLUMNS == 4
/* Eight would just fill two AES units that are four cycles deep, and any delay would show. */
#define VECTORS 16
#define BATCH_BLOCKS (VECTORS * CM_VECTOR_BYTES / 16)

CM_INLINE void run_block(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out, int decrypting) {
#define SUBKEY(round) load_block(schedule->subkeys[round])
    block x = enter_block(load_block(in), SUBKEY(0));
    CM_EACH(round, CM_ROUNDS - 1) x = middle_block(x, SUBKEY(round), SUBKEY(round + 1), decrypting);
    x = last_block(x, SUBKEY(CM_ROUNDS - 1), SUBKEY(CM_ROUNDS), decrypting);
    memcpy(out, &x, sizeof x);
}

CM_INLINE void run_batch(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out, int decrypting) {
#define SUBKEYS(round) (cm_native) cm_repeat(schedule->subkeys[round])
    cm_native x[VECTORS];
    CM_EACH(i, VECTORS) x[i] = enter_vector((cm_native)cm_load(in + i * CM_VECTOR_BYTES), SUBKEYS(0));
    CM_EACH(round, CM_ROUNDS - 1) CM_EACH(i, VECTORS)
        x[i] = middle_vector(x[i], SUBKEYS(round), SUBKEYS(round + 1), decrypting);
    CM_EACH(i, VECTORS) x[i] = last_vector(x[i], SUBKEYS(CM_ROUNDS - 1), SUBKEYS(CM_ROUNDS), decrypting);
    CM_EACH(i, VECTORS) cm_store(out + i * CM_VECTOR_BYTES, (cm_vector)x[i]);
}
#else
#include "wide_blocks.h"
#endif

#define DEFINE(operation, decrypting) \
    void cm_setup_##operation(struct cm_schedule *schedule, const uint8_t *key) { \
        expand_key(schedule, key, decrypting); \
    } \
    void cm_##operation(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) { \
        run_block(schedule, in, out, decrypting); \
    } \
    CM_INLINE void operation##_batch(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) { \
        run_batch(schedule, in, out, decrypting); \
    } \
    CM_IN_BATCHES(operation, operation##_batch)

#if CM_ENCRYPT
DEFINE(encrypt, 0)
#endif
#if CM_DECRYPT
DEFINE(decrypt, 1)
#endif
