/* Speck-64/128 for the AVR, unrolled.
 *
 * Turning a word by 8 bits only renames its registers. Turning one by 3 takes four multiplications, which leave
 * it in another bank of registers, so y changes banks in every round. A word is named by its lowest register.
 */

#define ROUNDS 27

#define SCRATCH r0
#define PRODUCT_LOW r0
#define PRODUCT_HIGH r1
#define FACTOR r17

/* Byte n of a word whose low byte has moved up `turn` registers. */
#define BYTE(word, turn, n) ((word) + (((turn) + (n)) & 3))

    .section .bss
key:     .space 16
block:   .space 8
subkeys: .space 4 * ROUNDS

.macro each_register action, registers:vararg
    .irp register, \registers
        \action \register
    .endr
.endm

/* Start again with y in `bank`, and `spare` free. */
.macro use_banks bank, spare
    .set .Ly, \bank
    .set .Lspare, \spare
.endm

/* y = y turned left by log2(FACTOR) bits and right by `bytes` bytes. The products of two opposite bytes fill the
 * spare bank, and those of the other two are added to it. */
.macro turn_y bytes
    mul BYTE(.Ly, \bytes, 0), FACTOR
    movw .Lspare, PRODUCT_LOW
    mul BYTE(.Ly, \bytes, 2), FACTOR
    movw .Lspare + 2, PRODUCT_LOW
    .irp n, 1, 3
        mul BYTE(.Ly, \bytes, \n), FACTOR
        eor BYTE(.Lspare, 0, \n), PRODUCT_LOW
        eor BYTE(.Lspare, 1, \n), PRODUCT_HIGH
    .endr
    .set .Lold, .Ly
    use_banks .Lspare, .Lold
.endm

/* `first` on the low bytes of x and y, and `rest` on the others. */
.macro x_with_y first, rest, x, turn
    \first BYTE(\x, \turn, 0), .Ly
    .irp n, 1, 2, 3
        \rest BYTE(\x, \turn, \n), .Ly + \n
    .endr
.endm

.macro xor_y_with_x x, turn
    .irp n, 0, 1, 2, 3
        eor .Ly + \n, BYTE(\x, \turn, \n)
    .endr
.endm

.macro load_word word, offset
    .irp n, 0, 1, 2, 3
        ldd \word + \n, Z + (\offset + \n)
    .endr
.endm

.macro store_word word, turn, offset
    .irp n, 0, 1, 2, 3
        std Z + (\offset + \n), BYTE(\word, \turn, \n)
    .endr
.endm

    .text

/* void run(uint8_t block[8], const uint8_t subkeys[108]): one block, y and then x, in place. */
#define WORD_X 18

.macro encrypt_round
    .set .Lturn, (.Lturn + 1) & 3
    x_with_y add, adc, WORD_X, .Lturn
    .irp n, 0, 1, 2, 3
        ld SCRATCH, X+
        eor BYTE(WORD_X, .Lturn, \n), SCRATCH
    .endr
    turn_y 0
    xor_y_with_x WORD_X, .Lturn
.endm

.macro decrypt_round
    xor_y_with_x WORD_X, .Lturn
    turn_y 1
    .irp n, 3, 2, 1, 0
        ld SCRATCH, -X
        eor BYTE(WORD_X, .Lturn, \n), SCRATCH
    .endr
    x_with_y sub, sbc, WORD_X, .Lturn
    .set .Lturn, (.Lturn + 3) & 3
.endm

    .global run
run:
    movw r30, r24
    movw r26, r22
    each_register push, 12, 13, 14, 15, FACTOR
    use_banks 22, 12
    load_word .Ly, 0
    load_word WORD_X, 4
    .set .Lturn, 0
#if DECRYPT
    subi r26, lo8(-4 * ROUNDS)
    sbci r27, hi8(-4 * ROUNDS)
    ldi FACTOR, 1 << 5
    .rept ROUNDS
        decrypt_round
    .endr
#else
    ldi FACTOR, 1 << 3
    .rept ROUNDS
        encrypt_round
    .endr
#endif
    store_word .Ly, 0, 0
    store_word WORD_X, .Lturn, 4
    each_register pop, FACTOR, 15, 14, 13, 12
    clr r1
    ret

/* void schedule(const uint8_t key[16], uint8_t subkeys[108]), for either direction. It is the cipher's round with
 * the subkey as y, the other three words of the key as x in turn, and the round's number as its subkey. */
#define KEY_WORD(n) (4 + 4 * (n))
#define ROUND_NUMBER r30    /* once the key is loaded */

.macro store_subkey
    .irp n, 0, 1, 2, 3
        st X+, .Ly + \n
    .endr
.endm

.macro schedule_round number
    .set .Lx, KEY_WORD(\number % 3)
    .set .Lturn, (\number / 3 + 1) & 3
    x_with_y add, adc, .Lx, .Lturn
    .if \number
        ldi ROUND_NUMBER, \number
        eor BYTE(.Lx, .Lturn, 0), ROUND_NUMBER
    .endif
    turn_y 0
    xor_y_with_x .Lx, .Lturn
    store_subkey
.endm

    .global schedule
schedule:
    movw r30, r24
    movw r26, r22
    each_register push, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, FACTOR
    ldi FACTOR, 1 << 3
    use_banks 22, 18
    load_word .Ly, 0
    .irp word, 0, 1, 2
        load_word KEY_WORD(\word), (4 + 4 * \word)
    .endr
    store_subkey
    .set .Lround, 0
    .rept ROUNDS - 1
        schedule_round .Lround
        .set .Lround, .Lround + 1
    .endr
    each_register pop, FACTOR, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4
    clr r1
    ret
