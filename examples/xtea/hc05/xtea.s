; XTEA encryption on the 68HC05, with each subkey made when it is needed.

        include "hc05/memory.inc"
        include "hc05/rotate.inc"

ROUNDS  equ     32
DELTA   equ     $9E3779B9

        org     RAM_START
key     rmb     16
block   rmb     8
sum     rmb     4
subkey  rmb     4
mixed   rmb     4
down    rmb     4

LEFT    equ     big_endian(block)
RIGHT   equ     big_endian(block + 4)

; mixed = (from << 4) XOR (from >> 5). Clobbers X.
shifts  macro   from
        rotate32 mixed, 4, from
        lda     mixed
        and     #$F0
        sta     mixed
        rotate32 down, -5, from
        lda     down + 3
        and     #$07
        sta     down + 3
        xor32   mixed, mixed, down
        endm

; Adds the function of one half to the other. Bits 2 and 3 of A choose the key word. Clobbers X.
half_round macro to, from
        and     #%1100
        tax
        add32   subkey, sum, big_endian(indexed(key))
        shifts  from
        add32   mixed, mixed, from
        xor32   mixed, mixed, subkey
        add32   to, to, mixed
        endm

        org     ROM_START

; Encrypts `block` in place. Keeps the key; clobbers A and X.
run     copy32  sum, constant(0)
.round  lda     sum
        lsla
        lsla
        half_round LEFT, RIGHT
        add32   sum, sum, constant(DELTA)
        lda     sum + 1
        lsra
        half_round RIGHT, LEFT
        lda     sum                             ; DELTA is odd, so the low byte counts the rounds
        cmp     #low(ROUNDS * DELTA)
        loop_unless_zero .round
        rts
