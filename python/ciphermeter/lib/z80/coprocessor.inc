; Commands for the coprocessor model of the z80-cop target. See docs/coprocessor.md.

    ifndef COP_START

CRAM_LOW    equ CRAM_START              ; the two halves
CRAM_HIGH   equ CRAM_START + $100

; The control words end the high half. They keep their values from one command to the next.
COP_COMMAND equ CRAM_START + $1F8       ; the operation, then the length in bytes
COP_LENGTH  equ COP_COMMAND + 1
COP_TARGET  equ COP_COMMAND + 2
COP_SOURCE  equ COP_COMMAND + 4
COP_MODULUS equ COP_COMMAND + 6

; Ports. The byte written to them is ignored.
COP_HOLD    equ $C1                     ; take the control words
COP_RESUME  equ $C2                     ; run the command last taken
COP_START   equ $C3                     ; both

COP_MOVE    equ 1                       ; T = S
COP_AND     equ 2                       ; the logical operations need T and S in different halves
COP_OR      equ 3
COP_XOR     equ 4
COP_ADD     equ 5                       ; T += S
COP_SUB     equ 6                       ; T -= S
COP_MUL     equ 7                       ; T *= S, at twice the length
COP_DIV     equ 8                       ; T, S = T / S, T mod S
COP_MODMUL  equ 9                       ; T = T * S mod M
COP_MONTMUL equ 10                      ; T = T * S / 256^length mod M
COP_MODEXP  equ 11                      ; T = T^S mod M
COP_EUCLID  equ 12                      ; S = gcd(T, M); T = 1 / T mod M if that is 1

cop_command_word function operation, length = operation | (length & $FF) << 8

; Writes one control word.
; Clobbers: HL.
cop_set macro field, value
    ld hl,+(value)
    ld (field),hl
    endm

; Chooses the operation and the length.
; Clobbers: HL.
cop_select macro operation, length
    assert length >= 1 && length <= 256, "a coprocessor operand has 1 to 256 bytes"
    cop_set COP_COMMAND, cop_command_word(operation, length)
    endm

; Runs the command that the control words now describe. Registers and flags are kept.
cop_start macro
    out (COP_START),a
    endm

; Runs the last operation, at the same length, on other operands.
; Clobbers: HL.
cop_again macro target, source
    cop_set COP_TARGET, target
    cop_set COP_SOURCE, source
    cop_start
    endm

; Runs a whole command. A modular one needs `cop_set COP_MODULUS, address` once before.
; Clobbers: HL.
cop macro operation, length, target, source
    cop_select operation, length
    cop_again target, source
    endm

; A command as a table row, for cop_next: smaller than `cop`, and slower.
cop_row macro operation, length, target, source
    dw cop_command_word(operation, length), target, source
    endm

; Runs the table row at HL, and leaves HL at the next row.
; Clobbers: BC, DE, and the flags other than S, Z and C.
cop_next macro
    ld de,COP_COMMAND
    rept COP_MODULUS - COP_COMMAND
    ldi
    endr
    cop_start
    endm

    endif
