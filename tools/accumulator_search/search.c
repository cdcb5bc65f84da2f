/* Searches for a short 68HC05 or Z80 program that computes a bitsliced 4-bit S-box, and prints it as a macro.
 *
 *   search NAME BOX STEPS [mix | z80:SPOILS]
 *
 * BOX is the 16 outputs as hex digits, with a leading ~ for its inverse. The program sets y = BOX(x), or with `mix`
 * y = BOX(x) XOR m, which leaves it no output to read back. The same arguments give the same program.
 *
 * A Z80 program keeps its values in six registers, and hands each output in A to a macro. SPOILS has a digit for each
 * output: 1 if that macro changes A, else 0.
 *
 * With one accumulator the fewest gates are not the fewest cycles, since a value that is used twice must be stored
 * and one that starts a formula must be loaded. So a program is taken as the list of values that it stores: the
 * four outputs and a few temporaries. The shortest chain of instructions from each to the next is found exactly,
 * and the list itself by simulated annealing.
 */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BITS = 4, ROWS = 1 << BITS, ALL_ROWS = 0xFFFF };
enum { MAX_TEMPORARIES = 5, MAX_STORES = BITS + MAX_TEMPORARIES, MAX_CHAIN = 9, STEPS_PER_START = 4000 };
enum { READ_CYCLES = 3, STORE_CYCLES = 4, NO_CHAIN_CYCLES = 45, TEMPORARY = -1 };
enum { Z80_REGISTERS = 6, Z80_INSTRUCTION_COST = READ_CYCLES }; /* all its instructions take the same time */

/* Operands are numbered: the inputs, all ones (XOR with which is COMA), then the values that can be read back. */
enum { ONES = BITS, FIRST_STORED = BITS + 1, MAX_OPERANDS = FIRST_STORED + MAX_STORES };

enum operation { AND, ORA, EOR, LDA };

/* A value on each of the 16 inputs. */
typedef uint16_t truth_table;

struct instruction {
    uint8_t operation, operand;
};

struct store {
    truth_table value;
    int output; /* which one, or TEMPORARY */
    int length; /* of the chain, or -1 if there is none */
    struct instruction chain[MAX_CHAIN];
};

struct program {
    struct store stores[MAX_STORES];
    int count, cycles, mixes;
    const char *spoils; /* NULL on the 68HC05 */
};

/* What a chain has to work with. */
struct memory {
    truth_table operands[MAX_OPERANDS];
    int count, last_is_in_accumulator;
};

static uint64_t random_state = 1;

static int random_below(int limit) {
    random_state = random_state * 6364136223846793005u + 1442695040888963407u;
    return (int)((random_state >> 33) % (unsigned)limit);
}

static truth_table apply(int operation, truth_table a, truth_table m) {
    return operation == AND ? a & m : operation == ORA ? a | m : operation == EOR ? a ^ m : m;
}

static int can_be_read(const struct program *program, int position) {
    return !program->mixes || program->stores[position].output == TEMPORARY;
}

static struct memory memory_before(const struct program *program, int position) {
    struct memory memory = {{0xAAAA, 0xCCCC, 0xF0F0, 0xFF00, ALL_ROWS}, FIRST_STORED, 0};
    for (int i = 0; i < position; i++) {
        const struct store *store = &program->stores[i];
        if ((memory.last_is_in_accumulator = can_be_read(program, i)))
            memory.operands[memory.count++] = store->value;
        if (program->spoils && store->output != TEMPORARY && program->spoils[store->output] == '1')
            memory.last_is_in_accumulator = 0;
    }
    return memory;
}

/* Gives a Z80 register, or -1, to each operand that is read. Returns how many values are stored, or -1 if the
 * registers do not suffice. */
static int allocate(const struct program *program, int registers[MAX_OPERANDS]) {
    int last_read[MAX_OPERANDS], busy_until[Z80_REGISTERS], stored = 0;
    for (int i = 0; i < MAX_OPERANDS; i++)
        last_read[i] = registers[i] = -1;
    for (int i = 0; i < program->count; i++)
        for (int j = 0; j < program->stores[i].length; j++)
            last_read[program->stores[i].chain[j].operand] = i;
    for (int r = 0; r < Z80_REGISTERS; r++)
        busy_until[r] = r < BITS ? last_read[registers[r] = r] : -1;
    for (int i = 0; i < program->count; i++) {
        int r = 0;
        if (last_read[FIRST_STORED + i] < 0)
            continue;
        while (r < Z80_REGISTERS && busy_until[r] > i)
            r++;
        if (r == Z80_REGISTERS)
            return -1;
        busy_until[registers[FIRST_STORED + i] = r] = last_read[FIRST_STORED + i];
        stored++;
    }
    return stored;
}

/* Fills chain[0..length) so that it ends with `goal` on the rows of `care`. It works backwards: an AND or OR settles
 * some rows, which the instructions before it may then ignore. XORs commute, so they are tried in one order only. */
static int find_chain(const struct memory *memory, unsigned goal, unsigned care, int length, int first_xor,
                      struct instruction *chain) {
    if (length == 0)
        return memory->last_is_in_accumulator && !((memory->operands[memory->count - 1] ^ goal) & care);
    for (int i = 0; i < memory->count; i++) {
        unsigned m = memory->operands[i];
        int operation = -1;
        if (length == 1 && i != ONES && !((m ^ goal) & care))
            operation = LDA;
        else if (i >= first_xor && find_chain(memory, goal ^ m, care, length - 1, i + 1, chain))
            operation = EOR;
        else if (!(care & m) || !(care & ~m))
            continue;
        else if (!(care & ~m & goal) && find_chain(memory, goal, care & m, length - 1, 0, chain))
            operation = AND;
        else if (!(care & m & ~goal) && find_chain(memory, goal, care & ~m, length - 1, 0, chain))
            operation = ORA;
        if (operation >= 0) {
            chain[length - 1] = (struct instruction){(uint8_t)operation, (uint8_t)i};
            return 1;
        }
    }
    return 0;
}

/* Finds the chains from store `from` on. It gives up, and returns 0, once the program must take more than `limit`. */
static int complete(struct program *program, int from, int limit) {
    program->cycles = program->spoils ? (program->count - 2) * Z80_INSTRUCTION_COST : program->count * STORE_CYCLES;
    for (int i = 0; i < program->count; i++) {
        struct store *store = &program->stores[i];
        struct memory memory = memory_before(program, i);
        int least_of_rest = READ_CYCLES * (program->count - 1 - i);
        if (i >= from)
            store->length = -1;
        for (int length = 0; i >= from && store->length < 0 && length <= MAX_CHAIN; length++) {
            if (program->cycles + length * READ_CYCLES + least_of_rest > limit)
                return 0;
            if (find_chain(&memory, store->value, ALL_ROWS, length, 0, store->chain))
                store->length = length;
        }
        program->cycles += store->length < 0 ? NO_CHAIN_CYCLES : store->length * READ_CYCLES;
    }
    if (program->spoils) { /* correct the guess that all values but two are stored */
        int registers[MAX_OPERANDS], stored = allocate(program, registers);
        program->cycles += stored < 0 ? NO_CHAIN_CYCLES : (stored - (program->count - 2)) * Z80_INSTRUCTION_COST;
    }
    return program->cycles <= limit;
}

static struct store take_out(struct program *program, int position) {
    struct store store = program->stores[position];
    program->count--;
    for (int i = position; i < program->count; i++)
        program->stores[i] = program->stores[i + 1];
    return store;
}

static void put_in(struct program *program, int position, struct store store) {
    for (int i = program->count++; i > position; i--)
        program->stores[i] = program->stores[i - 1];
    program->stores[position] = store;
}

/* A value worth storing before `position`: one that the chain there passes through, or a near or random one. */
static struct store new_temporary(const struct program *program, int position) {
    const struct store *next = &program->stores[position];
    struct memory memory = memory_before(program, position);
    truth_table value = memory.operands[random_below(2) ? memory.count - 1 : random_below(memory.count)];
    int random_gates = 1 + random_below(3);
    if (next->length > 0 && random_below(2)) {
        value = memory.operands[memory.count - 1];
        for (int i = 0, last = random_below(next->length); i <= last; i++)
            value = apply(next->chain[i].operation, value, memory.operands[next->chain[i].operand]);
        random_gates = random_below(2);
    }
    while (random_gates--)
        value = apply(random_below(2) ? EOR : random_below(2), value, memory.operands[random_below(memory.count)]);
    return (struct store){.value = value, .output = TEMPORARY};
}

/* Changes the list a little and returns the first position that is affected. */
static int mutate(struct program *program) {
    int position = random_below(program->count);
    struct store *store = &program->stores[position];
    int move = random_below(8);
    if (move == 0) {
        int target = random_below(program->count);
        put_in(program, target, take_out(program, position));
        return target < position ? target : position;
    }
    if (store->output == TEMPORARY && move < 3) {
        take_out(program, position);
    } else if (store->output == TEMPORARY && move < 7) {
        struct memory memory = memory_before(program, position);
        if (move < 5)
            store->value ^= memory.operands[random_below(memory.count)];
        else
            *store = new_temporary(program, position);
    } else if (program->count < MAX_STORES) {
        put_in(program, position, new_temporary(program, position));
    }
    return position;
}

static int is_whole(const struct program *program) {
    for (int i = 0; i < program->count; i++)
        if (program->stores[i].length < 0)
            return 0;
    int registers[MAX_OPERANDS];
    return !program->spoils || allocate(program, registers) >= 0;
}

static struct program anneal(const truth_table outputs[BITS], long steps, int mixes, const char *spoils) {
    struct program best = {.mixes = mixes, .spoils = spoils}, current = best;
    for (long step = 0; step < steps; step++) {
        if (step % STEPS_PER_START == 0) {
            current.count = 0;
            for (int i = 0; i < BITS; i++)
                put_in(&current, random_below(i + 1), (struct store){.value = outputs[i], .output = i});
            complete(&current, 0, MAX_STORES * (NO_CHAIN_CYCLES + STORE_CYCLES));
        }
        double temperature = 2.6 - 1.6 * (double)(step % STEPS_PER_START) / STEPS_PER_START;
        int allowance = (int)(-temperature * log((1 + random_below(10000)) / 10000.0));
        struct program trial = current;
        if (complete(&trial, mutate(&trial), current.cycles + allowance))
            current = trial;
        if (is_whole(&current) && (best.count == 0 || current.cycles < best.cycles))
            best = current;
    }
    return best;
}

static void print_hc05(const char *name, const struct program *program) {
    static const char *const mnemonics[] = {"and", "ora", "eor", "lda"};
    char names[MAX_OPERANDS + 1][16] = {"x0", "x1", "x2", "x3"};
    int named = FIRST_STORED, temporaries = 0;
    printf("\n%s macro x0, x1, x2, x3, y0, y1, y2, y3%s\n", name, program->mixes ? ", m0, m1, m2, m3" : "");
    for (int i = 0; i < program->count; i++) {
        const struct store *store = &program->stores[i];
        for (int j = 0; j < store->length; j++) {
            if (store->chain[j].operand == ONES)
                puts("        coma");
            else
                printf("        %-8s%s\n", mnemonics[store->chain[j].operation], names[store->chain[j].operand]);
        }
        if (store->output == TEMPORARY)
            sprintf(names[named], "gate+%d", temporaries++);
        else
            sprintf(names[named], "y%d", store->output);
        if (!can_be_read(program, i))
            printf("        eor     m%d\n", store->output);
        printf("        sta     %s\n", names[named]);
        named += can_be_read(program, i);
    }
    puts("        endm");
}

static void print_z80(const char *name, const struct program *program) {
    static const char *const mnemonics[] = {"and     ", "or      ", "xor     ", "ld      a,"};
    static const char names[] = "bdcelh";
    int registers[MAX_OPERANDS];
    allocate(program, registers);
    printf("\n%s macro use\n", name);
    for (int i = 0; i < program->count; i++) {
        const struct store *store = &program->stores[i];
        for (int j = 0; j < store->length; j++) {
            if (store->chain[j].operand == ONES)
                puts("        cpl");
            else
                printf("        %s%c\n", mnemonics[store->chain[j].operation],
                       names[registers[store->chain[j].operand]]);
        }
        if (registers[FIRST_STORED + i] >= 0)
            printf("        ld      %c,a\n", names[registers[FIRST_STORED + i]]);
        if (store->output != TEMPORARY)
            printf("        use     %d\n", store->output);
    }
    puts("        endm");
}

static int read_box(const char *text, truth_table outputs[BITS]) {
    static const char digits[] = "0123456789abcdef";
    int inverse = *text == '~';
    text += inverse;
    if (strlen(text) != ROWS || strspn(text, digits) != ROWS)
        return 0;
    for (int row = 0; row < ROWS; row++) {
        int entry = (int)(strchr(digits, text[row]) - digits);
        for (int bit = 0; bit < BITS; bit++)
            outputs[bit] |= (truth_table)(((inverse ? row : entry) >> bit & 1) << (inverse ? entry : row));
    }
    return 1;
}

int main(int argc, char **argv) {
    truth_table outputs[BITS] = {0};
    int mixes = argc == 5 && strcmp(argv[4], "mix") == 0;
    int for_z80 = argc == 5 && strncmp(argv[4], "z80:", 4) == 0 && strlen(argv[4]) == 4 + BITS;
    const char *spoils = for_z80 ? argv[4] + 4 : NULL;
    if (argc != 4 + (mixes || for_z80) || !read_box(argv[2], outputs)) {
        fputs("usage: search NAME [~]SIXTEEN_HEX_DIGITS STEPS [mix | z80:SPOILS]\n", stderr);
        return 2;
    }
    struct program best = anneal(outputs, atol(argv[3]), mixes, spoils);
    if (best.count == 0) {
        fprintf(stderr, "%s: no program found; allow more steps\n", argv[1]);
        return 1;
    }
    if (spoils) {
        print_z80(argv[1], &best);
        fprintf(stderr, "%s: %d instructions\n", argv[1], best.cycles / Z80_INSTRUCTION_COST);
    } else {
        print_hc05(argv[1], &best);
        fprintf(stderr, "%s: %d cycles\n", argv[1], best.cycles + mixes * BITS * READ_CYCLES);
    }
    return 0;
}
