/* Searches for a circuit of AND, OR, XOR and NOT gates that computes a 4-bit S-box, and prints it as a C macro.
 *
 *   search NAME BOX STEPS [ARRIVALS TAILS]
 *
 * BOX is the 16 outputs as hex digits, with a leading ~ for its inverse. The aim is the fewest gates, unless four
 * digits each of ARRIVALS (when each input is ready) and TAILS (the work that waits for each output) are given:
 * then it is the shortest path through the whole, at a fair price in gates.
 *
 * The method is simulated annealing over correct circuits. A step rebuilds one gate from other signals, which need
 * agree with it only on the inputs where an output would notice. The same arguments give the same circuit.
 */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BITS = 4, ROWS = 1 << BITS, MAX_GATES = 56, MAX_SPARES = 12, MAX_NODES = BITS + MAX_GATES + MAX_SPARES };
enum { STEPS_PER_START = 100000 };
enum operation { AND, OR, XOR, NOT, WIRE };

/* A signal's value on each of the 16 inputs. */
typedef uint16_t truth_table;

struct node {
    uint8_t operation, a, b;
    truth_table value;
};

/* The inputs come first, and every gate follows its operands. */
struct circuit {
    struct node nodes[MAX_NODES];
    int count, outputs[BITS];
};

struct goal {
    truth_table outputs[BITS];
    int arrivals[BITS], tails[BITS];
    double gates_per_level;
};

static const truth_table INPUTS[BITS] = {0xAAAA, 0xCCCC, 0xF0F0, 0xFF00};

static int random_below(int limit) {
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (int)((state >> 32) * (uint64_t)limit >> 32);
}

static truth_table apply(int operation, truth_table a, truth_table b) {
    return (truth_table)(operation == AND ? a & b : operation == OR ? a | b : operation == XOR ? a ^ b : ~a);
}

static int add_gate(struct circuit *c, int operation, int a, int b) {
    if (operation == NOT) b = a;
    c->nodes[c->count] = (struct node){operation, a, b, apply(operation, c->nodes[a].value, c->nodes[b].value)};
    return c->count++;
}

static void start_with_inputs(struct circuit *c) {
    for (c->count = 0; c->count < BITS; c->count++) c->nodes[c->count] = (struct node){WIRE, 0, 0, INPUTS[c->count]};
}

/* The starting point: each output as an XOR of products. A permutation has no product of all four inputs. */
static void algebraic_normal_form(struct circuit *c, const struct goal *goal) {
    int products[ROWS] = {0};
    start_with_inputs(c);
    for (int bit = 0; bit < BITS; bit++)
        for (int rest = 0; rest < 1 << bit; rest++)
            products[1 << bit | rest] = rest ? add_gate(c, AND, products[rest], bit) : bit;
    for (int bit = 0; bit < BITS; bit++) {
        int inverted = goal->outputs[bit] & 1, sum = -1;
        truth_table missing = (truth_table)(inverted ? ~goal->outputs[bit] : goal->outputs[bit]);
        for (int row = 1; row < ROWS; row++) {
            if (!(missing >> row & 1)) continue;
            missing ^= c->nodes[products[row]].value;
            sum = sum < 0 ? products[row] : add_gate(c, XOR, sum, products[row]);
        }
        c->outputs[bit] = inverted ? add_gate(c, NOT, sum, sum) : sum;
    }
}

static int copy_cone(struct circuit *to, const struct circuit *from, int index, int copies[]) {
    const struct node *node = &from->nodes[index];
    if (index < BITS) return index;
    if (node->operation == WIRE) return copy_cone(to, from, node->a, copies);
    if (!copies[index]) {
        int a = copy_cone(to, from, node->a, copies), b = copy_cone(to, from, node->b, copies);
        copies[index] = add_gate(to, node->operation, a, b);
    }
    return copies[index];
}

/* Restores the order of the gates and drops those that no output needs. */
static void tidy(struct circuit *to, const struct circuit *from) {
    int copies[MAX_NODES] = {0};
    start_with_inputs(to);
    for (int bit = 0; bit < BITS; bit++) to->outputs[bit] = copy_cone(to, from, from->outputs[bit], copies);
}

/* Returns the inputs on which a change of `gate` reaches an output, and lists the signals that do not depend on it. */
static truth_table care_set(const struct circuit *c, int gate, int independent[], int *count) {
    truth_table flipped[MAX_NODES], care = 0;
    char depends[MAX_NODES];
    for (int i = 0; i < c->count; i++) {
        const struct node *node = &c->nodes[i];
        depends[i] = i == gate || (i > gate && (depends[node->a] || depends[node->b]));
        if (i > gate) flipped[i] = apply(node->operation, flipped[node->a], flipped[node->b]);
        else flipped[i] = (truth_table)(i == gate ? ~node->value : node->value);
        if (!depends[i]) independent[(*count)++] = i;
    }
    for (int bit = 0; bit < BITS; bit++) care |= flipped[c->outputs[bit]] ^ c->nodes[c->outputs[bit]].value;
    return care;
}

/* Replaces a random gate by a random equivalent, which may use a few new gates. */
static void rebuild_a_gate(struct circuit *c) {
    int gate = BITS + random_below(c->count - BITS), pool[MAX_NODES], count = 0, found = 0;
    truth_table care = care_set(c, gate, pool, &count), wanted = c->nodes[gate].value & care, values[MAX_NODES];
    for (int spares = random_below(MAX_SPARES + 1); spares > 0; spares--) {
        int operation = random_below(WIRE), a = pool[random_below(count)], b = pool[random_below(count)];
        pool[count++] = add_gate(c, operation, a, b);
    }
    for (int i = 0; i < count; i++) values[i] = c->nodes[pool[i]].value & care;
    for (int i = 0; i < count; i++) {
        if (values[i] == wanted) {
            if (random_below(++found) == 0) c->nodes[gate] = (struct node){WIRE, pool[i], pool[i], 0};
            continue;
        }
        if ((values[i] ^ care) == wanted && random_below(++found) == 0)
            c->nodes[gate] = (struct node){NOT, pool[i], pool[i], 0};
        for (int j = 0; j < i; j++)
            for (int operation = AND; operation <= XOR; operation++)
                if (apply(operation, values[i], values[j]) == wanted && random_below(++found) == 0)
                    c->nodes[gate] = (struct node){operation, pool[j], pool[i], 0};
    }
}

static int larger(int a, int b) { return a > b ? a : b; }

static void find_levels(const struct circuit *c, const int arrivals[], int levels[]) {
    for (int i = 0; i < c->count; i++)
        levels[i] = i < BITS ? arrivals[i] : 1 + larger(levels[c->nodes[i].a], levels[c->nodes[i].b]);
}

/* The mean of the paths counts too, so that shortening one of several longest paths is progress. */
static double cost(const struct circuit *c, const struct goal *goal) {
    int levels[MAX_NODES], longest = 0, total = 0;
    find_levels(c, goal->arrivals, levels);
    for (int bit = 0; bit < BITS; bit++) {
        int path = levels[c->outputs[bit]] + goal->tails[bit];
        longest = larger(longest, path);
        total += path;
    }
    return c->count - BITS + goal->gates_per_level * (longest + (double)total / BITS) / 2;
}

static struct circuit search(const struct goal *goal, long steps) {
    struct circuit best, current, changed, next;
    algebraic_normal_form(&best, goal);
    double best_cost = cost(&best, goal), current_cost = 0;
    for (long step = 0; step < steps; step++) {
        double progress = (double)(step % STEPS_PER_START) / STEPS_PER_START, temperature = 0.9 - 0.65 * progress;
        if (step % STEPS_PER_START == 0) {
            algebraic_normal_form(&current, goal);
            current_cost = cost(&current, goal);
        }
        changed = current;
        rebuild_a_gate(&changed);
        tidy(&next, &changed);
        double next_cost = cost(&next, goal);
        if (next.count > BITS + MAX_GATES) continue;
        double worsening = next_cost - current_cost;
        if (worsening > 0 && random_below(1 << 24) >= exp(-worsening / temperature) * (1 << 24)) continue;
        current = next, current_cost = next_cost;
        if (current_cost < best_cost) best = current, best_cost = current_cost;
    }
    return best;
}

/* One line for each level of gates. The inputs are x0 to x3, and the gates are lettered from a. */
static void print(const struct circuit *c, const char *name) {
    static const int at_once[BITS] = {0};
    int levels[MAX_NODES], depth = 0, named = 0;
    char names[MAX_NODES][4] = {"x0", "x1", "x2", "x3"};
    find_levels(c, at_once, levels);
    for (int i = 0; i < c->count; i++) depth = larger(depth, levels[i]);
    printf("\n/* %d gates, %d deep */\n#define %s(word, x0, x1, x2, x3) do { \\\n", c->count - BITS, depth, name);
    for (int level = 1; level <= depth; level++) {
        const char *separator = "    word ";
        for (int i = BITS; i < c->count; i++) {
            const struct node *node = &c->nodes[i];
            if (levels[i] != level) continue;
            names[i][0] = (char)('a' + named % 26), names[i][1] = '_', names[i][2] = named < 26 ? 0 : '2';
            named++;
            if (node->operation == NOT) printf("%s%s = ~%s", separator, names[i], names[node->a]);
            else printf("%s%s = %s %c %s", separator, names[i], names[node->a], "&|^"[node->operation], names[node->b]);
            separator = ", ";
        }
        printf("; \\\n");
    }
    for (int bit = 0; bit < BITS; bit++) printf("%s x%d = %s", bit ? "," : "   ", bit, names[c->outputs[bit]]);
    printf("; \\\n} while (0)\n");
}

/* Refuses all but permutations. An output that is a bare input is refused too: the macro assigns in place. */
static int read_box(struct goal *goal, const char *text) {
    static const char digits[] = "0123456789abcdef";
    int inverse = *text == '~', seen = 0;
    text += inverse;
    if (strlen(text) != ROWS || strspn(text, digits) != ROWS) return 0;
    for (int row = 0; row < ROWS; row++) {
        int digit = (int)(strchr(digits, text[row]) - digits), in = inverse ? digit : row, out = inverse ? row : digit;
        seen |= 1 << digit;
        for (int bit = 0; bit < BITS; bit++) goal->outputs[bit] |= (truth_table)((out >> bit & 1) << in);
    }
    for (int i = 0; i < BITS * BITS; i++)
        if (goal->outputs[i / BITS] == INPUTS[i % BITS]) return 0;
    return seen == (1 << ROWS) - 1;
}

static int read_times(int times[], const char *text) {
    if (strlen(text) != BITS || strspn(text, "0123456789") != BITS) return 0;
    for (int bit = 0; bit < BITS; bit++) times[bit] = text[bit] - '0';
    return 1;
}

int main(int argc, char **argv) {
    struct goal goal = {.gates_per_level = argc == 6 ? 3.0 : 0.1};
    if ((argc != 4 && argc != 6) || !read_box(&goal, argv[2]) || atol(argv[3]) <= 0 ||
        (argc == 6 && !(read_times(goal.arrivals, argv[4]) && read_times(goal.tails, argv[5])))) {
        fprintf(stderr, "usage: search NAME [~]BOX STEPS [ARRIVALS TAILS]\n"
                        "BOX is a permutation of the digits 0-9a-f in which no output bit is just an input bit\n");
        return 2;
    }
    struct circuit best = search(&goal, atol(argv[3]));
    print(&best, argv[1]);
    return 0;
}
