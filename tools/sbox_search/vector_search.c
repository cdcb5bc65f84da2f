/* Searches for a small circuit of a vector unit's gates that computes an S-box, and prints it as a C function.
 *
 *   vector_search NAME ternary|plain BOX STEPS
 *
 * BOX is the 16 or 64 outputs as hex digits, with a leading ~ for the inverse of a permutation. A ternary gate is any
 * function of three signals. The plain gates are AND, AND-NOT, OR and XOR, which map zeros to zero: so a plain circuit
 * takes its input XORed with NAME_flips, an input that the box maps to zero.
 *
 * As in search.c, this anneals over correct circuits, here by rebuilding a gate together with those that only it uses;
 * and the same arguments give the same circuit. Every signal is kept zero on input 0, so none is another's complement.
 */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OUTPUTS = 4, MAX_INPUTS = 6, MAX_NODES = 250, NONE = -1, WIRE = 0xaa, LINE_WIDTH = 118 };

/* A signal's value on each of 64 inputs. */
typedef uint64_t rows;

/* Bit n of `table` is the output when the operands spell n, the first as bit 0. */
struct gate {
    uint8_t operands[3], table;
};

/* The inputs come first, and every gate follows its operands. */
struct circuit {
    int count, outputs[OUTPUTS];
    struct gate gates[MAX_NODES];
    rows values[MAX_NODES];
};

/* The signals from which a gate may be built. */
struct pool {
    int count, nodes[MAX_NODES];
    rows values[MAX_NODES];
};

static const rows INPUT_VALUES[MAX_INPUTS] = {0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc, 0xf0f0f0f0f0f0f0f0,
                                              0xff00ff00ff00ff00, 0xffff0000ffff0000, 0xffffffff00000000};
static int inputs, ternary;

static int pick(int limit) {
    static uint64_t state = 88172645463325252u;
    state ^= state << 13, state ^= state >> 7, state ^= state << 17;
    return (int)((state >> 32) * (uint64_t)limit >> 32);
}

static rows spread(int bit) { return -(rows)(bit & 1); }
static rows choose(rows selector, rows if_clear, rows if_set) { return if_clear ^ (selector & (if_clear ^ if_set)); }

static rows evaluate(struct gate gate, const rows values[]) {
    rows a = values[gate.operands[0]], b = values[gate.operands[1]], halves[4];
    for (int i = 0; i < 4; i++) halves[i] = choose(a, spread(gate.table >> 2 * i), spread(gate.table >> (2 * i + 1)));
    return choose(values[gate.operands[2]], choose(b, halves[0], halves[1]), choose(b, halves[2], halves[3]));
}

static int append(struct circuit *c, struct gate gate) {
    c->gates[c->count] = gate;
    c->values[c->count] = evaluate(gate, c->values);
    return c->count++;
}

/* The gate over these operands that is 1 on the rows of `ones`. A plain gate names its second operand twice. */
static struct gate fit(const struct circuit *c, int a, int b, int third, rows ones) {
    struct gate gate = {{(uint8_t)a, (uint8_t)b, (uint8_t)third}, 0};
    for (int n = 0; n < 8; n++) {
        rows other = (c->values[a] ^ spread(n)) | (c->values[b] ^ spread(n >> 1)) | (c->values[third] ^ spread(n >> 2));
        if (ones & ~other) gate.table |= (uint8_t)(1 << n);
    }
    return gate;
}

/* Two signals cut the rows that matter into cells. Lists those on which `wanted` is not constant. */
static int mixed_cells(rows a, rows b, rows wanted, rows care, rows cells[4]) {
    int count = 0;
    for (int n = 0; n < 4; n++) {
        cells[count] = care & (a ^ spread(n)) & (b ^ spread(n >> 1));
        count += (cells[count] & wanted) != 0 && (cells[count] & ~wanted) != 0;
    }
    return count;
}

/* A further signal settles a cell if it agrees with the wanted one on all of its rows, or on none. */
static int settles(rows difference, rows cell) { return ((difference & cell) == 0) | ((difference & cell) == cell); }

static int find_wire(const struct pool *pool, rows wanted, rows care) {
    for (int i = 0; i < pool->count; i++)
        if (!((pool->values[i] ^ wanted) & care)) return pool->nodes[i];
    return NONE;
}

static int has_operands(const struct gate *gate, int a, int b, int third) {
    return gate && memchr(gate->operands, a, 3) && memchr(gate->operands, b, 3) && memchr(gate->operands, third, 3);
}

/* Adds a single gate that gives `wanted`, other than one over just the operands of `old`. */
static int find_gate(struct circuit *c, const struct pool *pool, rows wanted, rows care, const struct gate *old) {
    for (int i = 0; i < pool->count; i++)
        for (int j = ternary ? 0 : i; j < i + !ternary; j++) {
            rows cells[4], hopeful = 0;
            int mixed = mixed_cells(pool->values[i], pool->values[j], wanted, care, cells);
            int b = pool->nodes[j], third = pool->nodes[i];
            if (!mixed && !has_operands(old, b, b, third)) return append(c, fit(c, b, third, third, wanted & care));
            for (int k = 0; mixed && k < j; k++) { /* a quick sieve, which the compiler can vectorise */
                rows difference = pool->values[k] ^ wanted;
                hopeful |= (rows)(settles(difference, cells[0]) & settles(difference, cells[mixed - 1]));
            }
            for (int k = 0; hopeful && k < j; k++) {
                int settled = 0, a = pool->nodes[k];
                while (settled < mixed && settles(pool->values[k] ^ wanted, cells[settled])) settled++;
                if (settled == mixed && !has_operands(old, a, b, third))
                    return append(c, fit(c, a, b, third, wanted & care));
            }
        }
    return NONE;
}

static void offer(struct pool *pool, const struct circuit *c, int node) {
    int place = pick(pool->count + 1);
    pool->nodes[pool->count] = pool->nodes[place], pool->values[pool->count++] = pool->values[place];
    pool->nodes[place] = node, pool->values[place] = c->values[node];
}

static int count_rows(rows set) { return __builtin_popcountll(set); }

static int build(struct circuit *c, struct pool *pool, rows wanted, rows care, int limit, const struct gate *old);

/* Builds a gate over a, b and a further signal, which has to settle only what those two leave open. */
static int build_around(struct circuit *c, struct pool *pool, int a, int b, rows wanted, rows care, int limit) {
    rows cells[4], inner_wanted = 0, inner_care = 0;
    for (int n = mixed_cells(c->values[a], c->values[b], wanted, care, cells); n-- > 0; inner_care |= cells[n])
        inner_wanted |= cells[n] & (cells[n] & 1 || pick(2) ? wanted : ~wanted);
    int inner = build(c, pool, inner_wanted, inner_care, limit - 1, NULL);
    return inner == NONE ? NONE : append(c, fit(c, inner, a, b, wanted & care));
}

/* Draws side operands a number of times, and builds around those that leave the fewest rows open. */
static int build_greedily(struct circuit *c, struct pool *pool, rows wanted, rows care, int limit) {
    int fewest = 65, a = 0, b = 0;
    for (int draws = 1 << pick(ternary ? 10 : 7); draws > 0; draws--) {
        int i = pick(pool->count), j = ternary ? pick(pool->count) : i, open = 0;
        rows cells[4];
        for (int n = mixed_cells(pool->values[i], pool->values[j], wanted, care, cells); n-- > 0;)
            open += count_rows(cells[n]);
        if (open < fewest) fewest = open, a = pool->nodes[i], b = pool->nodes[j];
    }
    return build_around(c, pool, a, b, wanted, care, limit);
}

/* Builds a signal that is right on one side of a selector, and then mends the other side. */
static int build_by_halves(struct circuit *c, struct pool *pool, rows wanted, rows care, int limit) {
    int selector = pick(2) ? pick(inputs) : pool->nodes[pick(pool->count)];
    rows side = care & (c->values[selector] ^ spread(pick(2)));
    if (!(side & ~(rows)1) || (side | 1) == care) return build_greedily(c, pool, wanted, care, limit);
    int half = build(c, pool, wanted, side, limit - 2, NULL);
    if (half == NONE) return NONE;
    if (ternary) return build_around(c, pool, half, selector, wanted, care, limit);
    int mend = build_around(c, pool, selector, selector, wanted ^ c->values[half], care, limit - 1);
    return mend == NONE ? NONE : append(c, fit(c, mend, half, half, wanted & care));
}

/* Tries for a signal that is `wanted` on the rows of `care`, while the circuit grows to at most `limit` nodes. */
static int build(struct circuit *c, struct pool *pool, rows wanted, rows care, int limit, const struct gate *old) {
    care |= 1;
    int node = find_wire(pool, wanted, care);
    if (node != NONE || c->count >= limit) return node;
    node = find_gate(c, pool, wanted, care, old);
    if (node == NONE && c->count + 1 < limit) {
        int halve = c->count + 2 < limit && pick(64) < count_rows(care) * (ternary ? 1 : 2) - 8;
        node = (halve ? build_by_halves : build_greedily)(c, pool, wanted, care, limit);
    }
    if (node != NONE) offer(pool, c, node);
    return node;
}

/* Turns a random gate into a wire from an equivalent, which need agree only where an output would notice. The gate
 * may take with it some of those that only it uses, and the equivalent may have `slack` gates more than go. */
static int rewire(struct circuit *c, int slack) {
    enum { USABLE, DEPENDENT, DOOMED };
    int node = pick(4) ? inputs + pick(c->count - inputs) : c->outputs[pick(OUTPUTS)], mercy = pick(4), freed = 1;
    char fate[MAX_NODES] = {USABLE}, used[MAX_NODES] = {0};
    rows flipped[MAX_NODES], care = 0;
    struct pool pool;
    if (node < inputs) return 0;
    for (int i = 0; i < c->count; i++) {
        const uint8_t *operands = c->gates[i].operands;
        if (i == node || (i > node && (fate[operands[0]] | fate[operands[1]] | fate[operands[2]]))) fate[i] = DEPENDENT;
        flipped[i] = i == node ? ~c->values[i] : fate[i] ? evaluate(c->gates[i], flipped) : c->values[i];
    }
    for (int bit = 0; bit < OUTPUTS; bit++)
        care |= flipped[c->outputs[bit]] ^ c->values[c->outputs[bit]], used[c->outputs[bit]] = 1;
    pool.count = 0;
    for (int i = c->count - 1; i >= 0; i--) {
        if (i >= inputs && i < node && !used[i] && pick(3) >= mercy) fate[i] = DOOMED, freed++;
        if (fate[i] == USABLE) offer(&pool, c, i);
        for (int n = 0; n < 3 && i != node && fate[i] != DOOMED; n++) used[c->gates[i].operands[n]] = 1;
    }
    int limit = c->count + freed + slack;
    int source = build(c, &pool, c->values[node], care, limit < MAX_NODES ? limit : MAX_NODES, &c->gates[node]);
    if (source != NONE) c->gates[node] = (struct gate){{(uint8_t)source, (uint8_t)source, (uint8_t)source}, WIRE};
    return source != NONE;
}

static void clear(struct circuit *c) {
    memset(c->gates, 0, sizeof c->gates);
    for (c->count = 0; c->count < inputs; c->count++) c->values[c->count] = INPUT_VALUES[c->count];
}

static int copy_needed(struct circuit *to, const struct circuit *from, int node, uint8_t copies[]) {
    struct gate gate = from->gates[node];
    if (node < inputs) return node;
    if (gate.table == WIRE) return copy_needed(to, from, gate.operands[0], copies);
    if (copies[node]) return copies[node];
    for (int i = 0; i < 3; i++) gate.operands[i] = (uint8_t)copy_needed(to, from, gate.operands[i], copies);
    return copies[node] = (uint8_t)append(to, gate);
}

/* Drops wires and unused gates. The depth-first order keeps few signals alive at once. */
static void compact(struct circuit *to, const struct circuit *from) {
    uint8_t copies[MAX_NODES] = {0};
    clear(to);
    for (int bit = 0; bit < OUTPUTS; bit++) to->outputs[bit] = copy_needed(to, from, from->outputs[bit], copies);
}

/* Adds the outputs in a random order, each the smallest of some tries. One that is yet to come stands at input 0. */
static void start(struct circuit *c, const rows outputs[], long tries) {
    memset(c, 0, sizeof *c);
    clear(c);
    for (int added = 0, first = pick(OUTPUTS), step = 1 + 2 * pick(2); added < OUTPUTS; added++) {
        int bit = (first + step * added) % OUTPUTS;
        rows wanted = outputs[bit] ^ spread((int)(outputs[bit] & 1));
        struct circuit best = {.count = MAX_NODES - OUTPUTS};
        for (long try = 0; try < tries || best.count == MAX_NODES - OUTPUTS; try++) {
            struct circuit draft = *c;
            struct pool pool;
            pool.count = 0;
            for (int i = 0; i < draft.count; i++) offer(&pool, &draft, i);
            draft.outputs[bit] = build(&draft, &pool, wanted, ~(rows)0, best.count - 1, NULL);
            if (draft.outputs[bit] != NONE) compact(&best, &draft);
        }
        *c = best;
    }
}

static void walk(struct circuit *c, struct circuit *best, double temperature, long steps) {
    for (; steps > 0 && c->count > inputs; steps--) {
        int slack = (int)(-temperature * log((pick(1 << 24) + 1.0) / (1 << 24)));
        struct circuit changed = *c, next;
        if (!rewire(&changed, slack + pick(2))) continue;
        compact(&next, &changed);
        if (next.count <= c->count + slack) *c = next;
        if (c->count < best->count) *best = *c;
    }
}

/* A lone walk freezes early, so several cool together, and a larger circuit often gives way to a copy of a smaller. */
static struct circuit anneal(const rows outputs[], long steps) {
    enum { WALKERS = 12, STAGES = 40 };
    struct circuit walkers[WALKERS];
    double hot = ternary ? 0.3 : 0.45, cold = 0.19;
    for (int i = 0; i < WALKERS; i++) start(&walkers[i], outputs, steps / WALKERS / 10);
    struct circuit best = walkers[0];
    for (int stage = 0; stage < STAGES; stage++) {
        for (int i = 0; i < WALKERS; i++)
            walk(&walkers[i], &best, hot + (cold - hot) * stage / STAGES, steps / WALKERS / STAGES);
        for (int duel = 0; duel < WALKERS / 2; duel++) {
            struct circuit *one = &walkers[pick(WALKERS)], *other = &walkers[pick(WALKERS)];
            if (other->count < one->count) *one = *other;
        }
    }
    return best;
}

static void spell_gate(char *text, const struct circuit *c, int node, char names[][8]) {
    const uint8_t *operands = c->gates[node].operands;
    const char *a = names[operands[0]], *b = names[operands[1]], *third = names[operands[2]];
    /* The instruction counts its operands from the other end. */
    int table = fit(c, operands[2], operands[1], operands[0], c->values[node]).table;
    if (ternary) sprintf(text, "cm_ternary(%s, %s, %s, 0x%02x)", a, b, third, table);
    else if (table == 0x08 || table == 0x10) sprintf(text, "%s & ~%s", table == 0x10 ? a : b, table == 0x10 ? b : a);
    else if (table == 0x88 || table == 0x90) sprintf(text, "%s", table == 0x90 ? a : b);
    else if (table == 0x00) sprintf(text, "%s ^ %s", a, a);
    else sprintf(text, "%s %c %s", a, table == 0x80 ? '&' : table == 0x18 ? '^' : '|', b);
}

static void print(const struct circuit *c, const char *name) {
    char names[MAX_NODES][8], text[64];
    int column = 0;
    printf("/* %d gates */\n", c->count - inputs);
    printf("CM_INLINE void %s(const cm_vector x[%d], cm_vector y[4]) {", name, inputs);
    for (int node = 0; node < c->count; node++) {
        sprintf(names[node], node < inputs ? "x[%d]" : "t%d", (uint8_t)(node < inputs ? node : node - inputs));
        if (node < inputs) continue;
        spell_gate(text, c, node, names);
        if (column && column + (int)strlen(text) + 9 < LINE_WIDTH) column += printf(", %s = %s", names[node], text);
        else column = printf("%s\n    cm_vector %s = %s", column ? ";" : "", names[node], text);
    }
    printf(";\n   ");
    for (int bit = 0; bit < OUTPUTS; bit++) printf(" y[%d] = %s%c", bit, names[c->outputs[bit]], bit < 3 ? ',' : ';');
    printf("\n}\n");
}

/* Returns the flips, or NONE for a bad box. The rows of a 4-bit box repeat. */
static int read_box(const char *text, rows outputs[]) {
    int inverse = *text == '~', size = (int)strlen(text += inverse), box[64], flips = 0, seen = 0;
    if ((size != 16 && (size != 64 || inverse)) || (int)strspn(text, "0123456789abcdef") != size) return NONE;
    inputs = size == 16 ? 4 : 6;
    for (int i = 0; i < size; i++) {
        int digit = text[i] <= '9' ? text[i] - '0' : text[i] - 'a' + 10;
        box[inverse ? digit : i] = inverse ? i : digit, seen |= 1 << digit;
    }
    if (seen != 0xffff) return NONE;
    while (!ternary && box[flips]) flips++;
    for (int row = 0; row < 64; row++)
        for (int bit = 0; bit < OUTPUTS; bit++) outputs[bit] |= (rows)(box[(row ^ flips) % size] >> bit & 1) << row;
    return flips;
}

int main(int argc, char **argv) {
    rows outputs[OUTPUTS] = {0};
    ternary = argc == 5 && !strcmp(argv[2], "ternary");
    int flips = argc == 5 && (ternary || !strcmp(argv[2], "plain")) ? read_box(argv[3], outputs) : NONE;
    if (flips == NONE || atol(argv[4]) <= 0) {
        fputs("usage: vector_search NAME ternary|plain [~]BOX STEPS\n"
              "BOX is 16 or 64 of the digits 0-9a-f, and has each of them\n", stderr);
        return 2;
    }
    struct circuit best = anneal(outputs, atol(argv[4]));
    /* An output takes its true sense here. The tables are fitted anew as they are printed. */
    for (int bit = 0; bit < OUTPUTS; bit++) {
        int *node = &best.outputs[bit];
        if (*node < inputs) *node = append(&best, fit(&best, *node, *node, *node, best.values[*node]));
        best.values[*node] = outputs[bit];
    }
    printf("\n");
    if (!ternary) printf("enum { %s_flips = %d };\n", argv[1], flips);
    print(&best, argv[1]);
    return 0;
}
