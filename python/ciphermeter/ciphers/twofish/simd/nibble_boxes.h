/* Twofish's keyed S-boxes as shuffles of 16 bytes, for CPUs that have no larger ones.
 *
 * A permutation q twice mixes its nibbles (a, b) into a ^ b and a ^ (b >>> 1) ^ 8a, and passes each through a table.
 * Rotated left, the second is skew(a) ^ b. So from one pair of table inputs (u, v) to the next is three shuffles:
 *     u, v = to_u[u] ^ to_both[v], to_v[u] ^ to_both[v]
 * The tables take up the rotation and the key bytes. Nibble u is the one that leads to the next a. */

#define LAYERS (2 * STAGES + 1)

struct keyed_boxes {
    struct {
        uint8_t to_u[16], to_v[16], to_both[16];
    } layers[LAYERS][4];
    struct {
        uint8_t of_u[16], of_v[16];
    } products[4][COEFFICIENTS];
};

/* t0 to t3 of q0 and of q1, with entry 0 on the left. */
static const uint64_t nibble_tables[2][4] = {
    {0x817d6f320b59eca4, 0xecb81235f4a6709d, 0xba5e6d90c8f32471, 0xd7f4126e9b3085ca},
    {0x28bdf76e31940ac5, 0x1e2b4c376da5f908, 0x4c75169a0ed82b3f, 0xb951c3de647f208a},
};

/* Bit j says whether byte j passes through q1 rather than q0. Entry 0 is for the last permutation. */
static const uint8_t uses_q1[5] = {0x5, 0xc, 0xa, 0x3, 0x9};

#define SKEW(a) (((a) << 1 & 14) | (((a) >> 3 ^ (a)) & 1))
#define SKEW_FOUR(a) SKEW(a), SKEW(a + 1), SKEW(a + 2), SKEW(a + 3)
static const uint8_t skew[16] = {SKEW_FOUR(0), SKEW_FOUR(4), SKEW_FOUR(8), SKEW_FOUR(12)};

CM_INLINE uint8_t nibble(uint64_t table, unsigned n) { return table >> (60 - 4 * n) & 15; }

static void make_box(struct keyed_boxes *boxes, int j, const uint32_t box_key[STAGES]) {
    for (int stage = 0; stage <= STAGES; stage++) {
        const uint64_t *t = nibble_tables[uses_q1[STAGES - stage] >> j & 1];
        uint8_t key = stage < STAGES ? CM_BYTE(box_key[stage], j) : 0;
        for (unsigned n = 0; n < 16; n++) {
            unsigned rotated_back = (n >> 1 | n << 3) & 15;
            uint8_t a = nibble(t[0], n);
            uint8_t high = nibble(t[3], rotated_back) ^ key >> 4, low = nibble(t[2], n) ^ (key & 15);
#define SET_LAYER(layer, u, v, both) \
    boxes->layers[layer][j].to_u[n] = u, boxes->layers[layer][j].to_v[n] = v, boxes->layers[layer][j].to_both[n] = both
            SET_LAYER(2 * stage, skew[a], a, nibble(t[1], rotated_back));
            if (stage < STAGES) {
                SET_LAYER(2 * stage + 1, high, skew[high], low);
                continue;
            }
            CM_EACH(c, COEFFICIENTS) {
                boxes->products[j][c].of_u[n] = (uint8_t)times(c, (unsigned)high << 4);
                boxes->products[j][c].of_v[n] = (uint8_t)times(c, low);
            }
        }
    }
}

CM_INLINE void make_boxes(struct keyed_boxes *boxes, const struct portable_schedule *portable, const uint8_t *key) {
    uint32_t box_key[STAGES];
    (void)portable;
    for (int i = 0; i < STAGES; i++) box_key[i] = reed_solomon(key + 8 * i);
    for (int j = 0; j < 4; j++) make_box(boxes, j, box_key);
}

/* Two boxes at a time give four chains of work, which just fit in the registers, and each table is read once. */
CM_INLINE void multiples(const struct keyed_boxes *boxes, cm_vector planes[4][2], cm_vector y[4][2][COEFFICIENTS]) {
#define EACH_CHAIN CM_UNROLL for (int j = 2 * pair; j < 2 * pair + 2; j++) CM_EACH(word, 2)
#define THROUGH(table, nibbles) cm_shuffle(cm_repeat(table), nibbles)
    cm_vector u[4][2], v[4][2];
    CM_EACH(pair, 2) {
        EACH_CHAIN {
            cm_vector a = planes[j][word] >> 4 & 0x0f0f0f0f, b = planes[j][word] & 0x0f0f0f0f;
            u[j][word] = a ^ b, v[j][word] = THROUGH(skew, a) ^ b;
        }
        CM_EACH(layer, LAYERS) EACH_CHAIN {
            cm_vector both = THROUGH(boxes->layers[layer][j].to_both, v[j][word]);
            v[j][word] = THROUGH(boxes->layers[layer][j].to_v, u[j][word]) ^ both;
            u[j][word] = THROUGH(boxes->layers[layer][j].to_u, u[j][word]) ^ both;
        }
        EACH_CHAIN CM_EACH(c, COEFFICIENTS) {
            y[j][word][c] =
                THROUGH(boxes->products[j][c].of_u, u[j][word]) ^ THROUGH(boxes->products[j][c].of_v, v[j][word]);
        }
    }
}
