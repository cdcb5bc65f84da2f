; MARS with no table of subkeys. Each pass of the key expansion gives the next ten, so encryption runs the expansion
; alongside the rounds. Decryption needs the passes in reverse, and starts again from the key for each.

VERSION         equ     1999
GROUP_BYTES     equ     40

        include "regenerating.inc"
        include "expansion.inc"

        org     RAM_START
key     rmb     KEY_BITS / 8
block   rmb     16
ring    rmb     RING_BYTES
subkeys equ     ring
position rmb    1
pair    rmb     1
counter rmb     1

        overlay                                 ; the expansion
sum     rmb     4
last    rmb     2
pointer rmb     1
sweeps_left rmb 1
passes_left rmb 1
        next_overlay                            ; the rounds
rotor   rmb     ROTOR_BYTES
spare   rmb     4
multiplier rmb  4
count   rmb     1
        end_overlay

STEP    equ     DECRYPT ? -8 : 8

prepare_round macro
        lda     pair
        step_in_ring 0, GROUP_BYTES, STEP
        sta     pair
        cmp     #DECRYPT ? GROUP_BYTES - 8 : 0
        bne     .ready
        jsr     DECRYPT ? previous_subkeys : next_subkeys
.ready  fix_up
        endm

        org     ROM_START

; Encrypts or decrypts `block` under `key`.
run     lda     #FIRST_POSITION % GROUP_BYTES - STEP
        sta     pair
        lda     #DECRYPT ? 4 : 1
        jsr     first_passes
        transform_block
        rts

        if      DECRYPT
; Makes the pass before the one that was made last.
previous_subkeys
        lda     counter
        deca
        endif

; Makes the first A passes.
first_passes
        sta     passes_left
        load_ring
        bra     make_passes

; Makes the next pass.
next_subkeys
        lda     #1
        sta     passes_left
make_passes
        expand_1999
        dec     passes_left
        loop_unless_zero make_passes
        rts

        shared_routine_and_tables
