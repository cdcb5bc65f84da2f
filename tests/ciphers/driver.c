/* Runs one cipher's C on the cases of cases.h, with no C library, so that any CPU will do.
 *
 * A case is key, input and output. With ROUND_TRIP the output is unknown, and decryption must give the input back.
 * The buffers are misaligned and end where their arrays do. Decryption works in place. */
#include SOURCE

#if CM_COMPRESS
#define OUTPUT_BYTES CM_KEY_BYTES
#else
#define OUTPUT_BYTES CM_BLOCK_BYTES
#endif

static const uint8_t test_cases[][CM_KEY_BYTES + CM_BLOCK_BYTES + OUTPUT_BYTES] = {
#include "cases.h"
};

static int test_equal(const uint8_t *a, const uint8_t *b, int count) {
    while (count--)
        if (a[count] != b[count]) return 0;
    return 1;
}

static int test_case(const uint8_t *fields) {
    static struct cm_schedule schedule;
    uint8_t key[1 + CM_KEY_BYTES], in[1 + CM_BLOCK_BYTES], out[1 + OUTPUT_BYTES];
    for (int i = 1; i <= CM_KEY_BYTES; i++) key[i] = *fields++;
    for (int i = 1; i <= CM_BLOCK_BYTES; i++) in[i] = *fields++;
#if CM_COMPRESS
    cm_setup_compress(&schedule, key + 1);
    cm_compress(&schedule, in + 1, out + 1);
    return ROUND_TRIP || test_equal(out + 1, fields, OUTPUT_BYTES);
#else
    cm_setup_encrypt(&schedule, key + 1);
    cm_encrypt(&schedule, in + 1, out + 1);
    if (ROUND_TRIP ? test_equal(out + 1, in + 1, OUTPUT_BYTES) : !test_equal(out + 1, fields, OUTPUT_BYTES)) return 0;
    for (size_t i = 0; i < sizeof schedule; i++) ((uint8_t *)&schedule)[i] = 0xa5;
    cm_setup_decrypt(&schedule, key + 1);
    cm_decrypt(&schedule, out + 1, out + 1);
    return test_equal(out + 1, in + 1, OUTPUT_BYTES);
#endif
}

static int test_all(void) {
    for (size_t n = 0; n < sizeof test_cases / sizeof test_cases[0]; n++)
        if (!test_case(test_cases[n])) return 0;
    return 1;
}

#if defined(__AVR__)
#include <avr/io.h>

/* simavr prints the serial port's lines, and stops at a sleep with interrupts off. */
int main(void) {
    UCSR0B = 1 << TXEN0;
    for (const char *text = test_all() ? "passed\n" : "failed\n"; *text; UDR0 = *text++)
        loop_until_bit_is_set(UCSR0A, UDRE0);
    __asm__ volatile("cli\n\tsleep");
}
#elif defined(__SDCC)
void main(void) { *(volatile uint8_t *)VERDICT = test_all() ? 'P' : 'F'; }
#elif defined(__AARCH64EB__)
void _start(void) {
    register long status __asm__("x0") = !test_all();
    __asm__ volatile("mov x8, 93\n\tsvc 0" : : "r"(status)); /* exit */
}
#else
int main(void) { return !test_all(); }
#endif
