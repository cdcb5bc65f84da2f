; Rijndael in little RAM and ROM: one round in a loop, with round keys made on the fly from a copy of the key.
; To decrypt, the schedule stores the end of the expanded key, and the rounds work back from there.
;
; DOUBLING_TABLE = 1 spends a table on the doublings of MixColumns.

        include "common.inc"
        include "in-place.inc"
        include "running-key.inc"

; A 128-bit key is one round key, so it stands at a fixed place and is added along with the S-boxes.
SHORT_KEY       equ     KEY_BITS == 128

        org     RAM_START
        if      DECRYPT && !DOUBLING_TABLE
reduction rmb   2                               ; 0 and $1B, at an even address
        elif    !DECRYPT
column_sum rmb  1
        endif
block   rmb     16
running_key rmb KEY_BYTES
kept_key rmb    KEY_BYTES
rcon    rmb     1                               ; the constant of the schedule's next step
        if      !SHORT_KEY
key_offset rmb  1                               ; how much of the running key lies before the next round key
rounds_left rmb 1
        endif

key     equ     DECRYPT ? running_key : kept_key

        org     ROM_START

        if      DECRYPT

; Runs `key` through the whole schedule, and keeps where it ends.
schedule
        lda     #1
.step   sta     rcon
        for     first, 0, KEY_WORDS - 1, RUN_WORDS
        jsr     substitute_word_\first
        chain_run first
        endfor
        double_rcon
        cmp     #round_constant(KEY_STEPS)
        bne     .step
        copy_bytes kept_key, running_key, KEY_BYTES
        rts

        for     first, 0, KEY_WORDS - 1, RUN_WORDS
substitute_word_\first
        substitute_word first
        rts
        endfor

        endif

        if      SHORT_KEY && !DECRYPT

; Encrypts `block`.
run     ldx     #3
.copy   for     column, 0, 3
        lda     kept_key + 4 * column,x
        sta     running_key + 4 * column,x
        endfor
        decx
        bpl     .copy
        lda     #1
.round  sta     rcon
        add_key_and_substitute running_key
        step_key
        lda     rcon
        cmp     #round_constant(ROUNDS - 1)
        bne     .mix
        ldx     #3
.add    for     column, 0, 3
        lda     block + 4 * column,x
        eor     running_key + 4 * column,x
        sta     block + 4 * column,x
        endfor
        decx
        bpl     .add
        rts
.mix    mix_columns
        double_rcon
        jmp     .round

        elif    SHORT_KEY

; Decrypts `block`.
run     prepare_doubling
        ldx     #15
.copy   lda     kept_key,x
        sta     running_key,x
        eor     block,x
        sta     block,x
        decx
        bpl     .copy
        lda     #round_constant(ROUNDS - 1)
        sta     rcon
.round  step_key_back
        substitute_state inverse_sbox, running_key
        halve_rcon
        bne     .mix
        rts
.mix    unmix_columns
        jmp     .round

        else

; Adds the next round key to `block`. A step of the schedule may fall between its halves.
add_round_key
        for     n, 0, 1
.half   equ     DECRYPT ? 8 - 8 * n : 8 * n
        jsr     next_half_key
        for     i, 0, 7
        lda     block + .half + i
        eor     running_key + i,x
        sta     block + .half + i
        endfor
        endfor
        rts

; X = the offset in the running key of the next eight bytes.
next_half_key
        lda     key_offset
        if      DECRYPT
        beq     .step
.ready  sub     #8
        tax
        else
        cmp     #KEY_BYTES
        beq     .step
.ready  tax
        add     #8
        endif
        sta     key_offset
        rts
.step   if      DECRYPT
        step_key_back
        halve_rcon
        lda     #KEY_BYTES
        else
        step_key
        lsl     rcon                            ; long keys take too few steps for it to overflow
        clra
        endif
        jmp     .ready

; Encrypts or decrypts `block`.
run     prepare_doubling
        copy_bytes running_key, kept_key, KEY_BYTES
        lda     #DECRYPT ? round_constant(KEY_STEPS - 1) : 1
        sta     rcon
        lda     #DECRYPT ? 16 : 0
        sta     key_offset
        lda     #ROUNDS
        sta     rounds_left
        if      DECRYPT
        jsr     add_round_key
.round  substitute_state inverse_sbox
        jsr     add_round_key
        dec     rounds_left
        bne     .mix
        rts
.mix    unmix_columns
        else
.round  jsr     add_round_key
        substitute_state sbox
        dec     rounds_left
        bne     .mix
        jmp     add_round_key
.mix    mix_columns
        endif
        jmp     .round

        endif

sbox    byte_table substitute
        if      DECRYPT
inverse_sbox byte_table unsubstitute
        endif
        if      DOUBLING_TABLE
doubles byte_table double
        endif
