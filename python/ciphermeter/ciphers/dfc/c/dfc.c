/* DFC as of 1998 (Gilbert et al., "Decorrelated Fast Cipher: an AES Candidate"). */
#include "ciphermeter_words.h"

/* The fraction of e. It is the round table, and its first 20 words are the key schedule's constants too. */
static const uint32_t e[64] CM_TABLE = {
    0xb7e15162, 0x8aed2a6a, 0xbf715880, 0x9cf4f3c7, 0x62e7160f, 0x38b4da56, 0xa784d904, 0x5190cfef,
    0x324e7738, 0x926cfbe5, 0xf4bf8d8d, 0x8c31d763, 0xda06c80a, 0xbb1185eb, 0x4f7c7b57, 0x57f59584,
    0x90cfd47d, 0x7c19bb42, 0x158d9554, 0xf7b46bce, 0xd55c4d79, 0xfd5f24d6, 0x613c31c3, 0x839a2ddf,
    0x8a9a276b, 0xcfbfa1c8, 0x77c56284, 0xdab79cd4, 0xc2b3293d, 0x20e9e5ea, 0xf02ac60a, 0xcc93ed87,
    0x4422a52e, 0xcb238fee, 0xe5ab6add, 0x835fd1a0, 0x753d0a8f, 0x78e537d2, 0xb95bb79d, 0x8dcaec64,
    0x2c1e9f23, 0xb829b5c2, 0x780bf387, 0x37df8bb3, 0x00d01334, 0xa0d0bd86, 0x45cbfa73, 0xa6160ffe,
    0x393c48cb, 0xbbca060f, 0x0ff8ec6d, 0x31beb5cc, 0xeed7f2f0, 0xbb088017, 0x163bc60d, 0xf45a0ecb,
    0x1bcd289b, 0x06cbbfea, 0x21ad08e1, 0x847f3f73, 0x78d56ced, 0x94640d6e, 0xf0d3d37b, 0xe67008e1,
};
#define KD UINT64_C(0x86d1bf275b9b241d)
#define KC UINT32_C(0xeb64749a)
enum { KA = 0, KB = 6, KS = 12 };

#define JOIN(high, low) ((uint64_t)(high) << 32 | (low))

struct subkey {
    uint64_t factor, addend;
};

struct cm_schedule {
    struct subkey subkeys[CM_ROUNDS];
};
CM_SCHEDULE_SIZE;

/* Returns the low half of a * x + b, and leaves the high half in *high. */
CM_INLINE uint64_t multiply_add(uint64_t a, uint64_t x, uint64_t b, uint64_t *high) {
#if defined(__SIZEOF_INT128__)
    __extension__ unsigned __int128 product = (unsigned __int128)a * x;
    uint64_t low = (uint64_t)product + b;
    *high = (uint64_t)(product >> 64) + (low < b);
    return low;
#else
#define PRODUCT(u, v) ((uint64_t)(uint32_t)(u) * (uint32_t)(v))
    uint64_t low = PRODUCT(a, x) + (uint32_t)b;
    uint64_t first = PRODUCT(a >> 32, x) + (low >> 32) + (b >> 32), second = PRODUCT(a, x >> 32) + (uint32_t)first;
    *high = PRODUCT(a >> 32, x >> 32) + (first >> 32) + (second >> 32);
    return JOIN(second, (uint32_t)low);
#endif
}

/* The low 64 bits of (factor * x + addend) mod (2^64 + 13). Since 2^64 is -13, a high half h counts as -13h. */
CM_INLINE uint64_t decorrelate(const struct subkey *subkey, uint64_t x) {
    uint64_t high, low = multiply_add(subkey->factor, x, subkey->addend, &high);
    /* low - 13 * high is minus (13 * high + ~low + 1 - 2^64), so it comes to ~rest + 13 * carries. */
    uint64_t carries, rest = multiply_add(13, high, ~low, &carries);
    uint64_t sum = ~rest + 13 * carries;
    /* A sum past 2^64 loses 13, unless it is one of the thirteen residues that lie there. */
#if CM_WIDE_CPU
    /* That happens about once in 2^57 rounds, so a predicted branch costs nothing. */
    if (__builtin_expect(sum < 13 * carries, 0) && sum >= 13) return cm_group64(sum) - 13;
    return sum;
#else
    return sum - (13 & -((sum < 13 * carries) & (sum >= 13)));
#endif
}

CM_INLINE uint64_t confuse(uint64_t y) {
    uint64_t without_table = cm_group64(cm_rotl64(y, 32) ^ KC);
    return (without_table ^ (uint64_t)CM_READ(e[y >> 58]) << 32) + KD;
}

/* The Feistel ladder on a block of two words, with subkeys taken `step` apart. */
CM_INLINE void ladder(uint64_t block[2], const struct subkey *subkeys, int step, int rounds) {
    uint64_t left = block[0], right = block[1];
    CM_UNROLL_ROUNDS for (int round = 0; round < rounds; round++) {
        uint64_t next = left ^ confuse(decorrelate(subkeys + round * step, right));
        left = right, right = next;
    }
    block[0] = right, block[1] = left;
}

static void expand_key(struct subkey *subkeys, const uint8_t *key) {
#define CONSTANT(first, j) (j ? JOIN(CM_READ(e[first + 2 * j - 2]), CM_READ(e[first + 2 * j - 1])) : 0)
    uint32_t p[8];
    struct subkey inner[2][4];
    uint64_t block[2] = {0, 0};
    CM_UNROLL_ROUNDS for (int i = 0; i < 8; i++)
        p[i] = i < CM_KEY_BITS / 32 ? cm_load_be32(key + 4 * i) : CM_READ(e[KS + i - CM_KEY_BITS / 32]);
    CM_UNROLL_ROUNDS for (int n = 0; n < 8; n++) {
        int set = n / 4, j = n % 4;
        inner[set][j].factor = cm_group64(JOIN(p[set], p[7 - set]) ^ CONSTANT(KA, j));
        inner[set][j].addend = cm_group64(JOIN(p[4 + set], p[3 - set]) ^ CONSTANT(KB, j));
    }
    for (int round = 0; round < CM_ROUNDS; round++) {
        ladder(block, inner[round % 2], 1, 4);
        subkeys[round].factor = block[0], subkeys[round].addend = block[1];
    }
}

CM_INLINE void run(const struct subkey *subkeys, int step, const uint8_t *in, uint8_t *out) {
    uint64_t block[2];
    block[0] = cm_load_be64(in), block[1] = cm_load_be64(in + 8);
    ladder(block, subkeys, step, CM_ROUNDS);
    cm_store_be64(out, block[0]), cm_store_be64(out + 8, block[1]);
}

#if CM_ENCRYPT
void cm_setup_encrypt(struct cm_schedule *schedule, const uint8_t *key) { expand_key(schedule->subkeys, key); }

void cm_encrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    run(schedule->subkeys, 1, in, out);
}
#endif

#if CM_DECRYPT
void cm_setup_decrypt(struct cm_schedule *schedule, const uint8_t *key) { expand_key(schedule->subkeys, key); }

void cm_decrypt(const struct cm_schedule *schedule, const uint8_t *in, uint8_t *out) {
    run(schedule->subkeys + CM_ROUNDS - 1, -1, in, out);
}
#endif
