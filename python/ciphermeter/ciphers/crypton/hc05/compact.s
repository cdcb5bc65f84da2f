; Crypton in little RAM and ROM: two rounds in a loop, and one routine for pi, which the schedule shares.
;
; Each call of that routine is a step. Two tables give every step its constant and the address that it works with.

        include "common.inc"

; Steps are numbered so that one bit tells when each loop is over.
LAST_ROUND_STEP equ     64
FIRST_ROUND_STEP equ    LAST_ROUND_STEP - 4 * (ROUNDS - 1)
SCHEDULE_STEP   equ     FIRST_ROUND_STEP - 8
STEPS           equ     LAST_ROUND_STEP + 4 - SCHEDULE_STEP

        org     RAM_START + 7 & ~7
kept    rmb     8 * 8                           ; each row with its first three bytes again, so that it turns by address
        overlay
block   rmb     16
        next_overlay
key     rmb     KEY_BYTES
        end_overlay

; The other variables take the byte that each row leaves free.
kept_row        function n = kept + 8 * n
first   equ     kept_row(0) + 7
second  equ     kept_row(1) + 7
third   equ     kept_row(2) + 7
total   equ     kept_row(3) + 7
output_0 equ    kept_row(4) + 7
output_2 equ    kept_row(5) + 7
step    equ     kept_row(6) + 7
place   equ     kept_row(7) + 7                 ; the address of a byte or a row
output          function i = i == 0 ? output_0 : i == 1 ? third : output_2

key_row         function round, row, turn = kept_row(4 * (round & 1) + row) + (key_turn(round, row) + turn & 3)

; Stores the outputs of a step, each XORed with the byte at X + i, in a line of the state.
add_key macro   round, line
        for     i, 3, 0, -1
        if      i < 3
        lda     output(i)
        endif
        eor     i,x
        sta     cell(round, line, i)
        endfor
        endm

; The lines of a round. Their last S-box is left to mix_line.
mix_lines macro round
        for     line, 0, 3
        gamma   round, line, 3
        ldx     input_cell(round, line, 3)
        call    mix_line
        add_key round, line
        endfor
        endm

        org     ROM_START

; Puts A at `place`, and moves that on within its four bytes. Clobbers X.
put_byte
        ldx     place
        sta     ,x
        inc     place
        bclr    2, place
        rts

; Makes `kept`.
schedule
        lda     #SCHEDULE_STEP
        sta     step
.scramble
        ldx     step
        for     n, 0, 3
        if      n == 0
        lda     key - SCHEDULE_STEP,x
        elif    8 * PI_ORDER[n] < KEY_BYTES
        eor     key + 8 * PI_ORDER[n] - SCHEDULE_STEP,x
        endif
        eor     roots + 8 * n - SCHEDULE_STEP,x
        keep_running n
        endfor
        jsr     permute
        stx     place
        sta     total
        for     i, 0, 3
        ldx     i == 3 ? total : output(i)
        lda     sbox(i),x
        bsr     put_byte
        endfor
        lda     step
        cmp     #SCHEDULE_STEP + 8
        bne     .scramble

        if      DECRYPT
        lda     #SCHEDULE_STEP
        sta     step
        ldx     #kept
.invert stx     place
        gather  indexed(0)
        jsr     permute
        ldx     place
        for     i, 3, 0, -1
        if      i < 3
        lda     output(i)
        endif
        sta     i,x
        endfor
        txa
        add     #8
        tax
        cpx     #kept_row(8)
        bne     .invert
        endif

        ldx     #kept + 3
.column for     matrix, 0, 1
        lda     32 * matrix,x
        for     row, 1, 3
        eor     32 * matrix + 8 * row,x
        endfor
        sta     block + matrix
        endfor
.row    for     matrix, 0, 1
        lda     32 * matrix,x
        eor     block + 1 - matrix
        sta     32 * matrix,x
        sta     32 * matrix + 4,x
        endfor
        txa
        add     #8
        tax
        cpx     #kept_row(4)
        blo     .row
        sub     #33
        tax
        cpx     #kept - 1
        bne     .column
        rts

; Encrypts or decrypts `block`.
run     ldx     #3
.whiten for     row, 0, 3
        lda     block + 4 * row,x
        eor     key_row(0, row, 0),x
        add_constant key_constant(0, row)
        sta     block + 4 * row,x
        endfor
        decx
        bpl     .whiten
        lda     #FIRST_ROUND_STEP
        sta     step
        jmp     odd_round

; Finishes the S-boxes of a line, from A and the input in X, and goes on as `permute`.
mix_line
        keep_running 2
        eor     sbox(3),x

; One step: pi, from the inputs that common.inc describes, plus the step's constant in every byte.
; Out: byte 3 in A, the others in output(i); X = the step's address.
permute pi      PI_TERMS
        ldx     step
        inc     step
        eor     constants - SCHEDULE_STEP,x
        for     n, 0, 3
        pi      PI_ORDER[n]
        if      n < 3
        sta     output(PI_ORDER[n])
        endif
        endfor
        ldx     addresses - SCHEDULE_STEP,x
        rts

even_round
        mix_lines 2
odd_round
        mix_lines 1
        brset   6, step, last_round
        jmp     even_round

; The last round has no pi; its key passes through pi instead.
last_round
        lda     #10
.boxes  sta     place
        irp     offset, 0, 1, 4, 5
        if      offset == 0
        tax
        endif
        ldx     block + offset,x
        lda     sbox(offset + offset / 4 + 1),x
        ldx     place
        sta     block + offset,x
        endr
        txa
        sub     #2
        and     #~4
        bpl     .boxes
.row    ldx     step
        ldx     last_rows - LAST_ROUND_STEP,x
        gather  indexed(0)
        jsr     permute
        for     i, 3, 0, -1
        if      i < 3
        lda     output(i)
        endif
        eor     i,x
        sta     i,x
        endfor
        brclr   2, step, .row
        rts

step_round      function n = (n + SCHEDULE_STEP - FIRST_ROUND_STEP) / 4 + 1
step_constant   function n = n < 8 ? 0 : key_constant(step_round(n), n % 4)
step_address    function n = n < 8 ? kept_row(n) + (-schedule_turn(n) & 3) : step_round(n) < ROUNDS ? key_row(step_round(n), n % 4, 0) : block + 4 * (n % 4)
last_row        function row = key_row(ROUNDS, row, -row - 1)

; What turns into P and Q in pi, which is its own inverse, as running XORs.
turned_root     function n, i = root_byte(n, i - schedule_turn(n))
masked_sum      function n, i, k = k < 0 ? 0 : turned_root(n, k) & MASKS[i + k & 3] ^ masked_sum(n, i, k - 1)
root_input      function entry = masked_sum(entry % 8, PI_ORDER[entry / 8], 3)

constants byte_table step_constant, 0, STEPS
addresses byte_table step_address, 0, STEPS
last_rows byte_table last_row, 0, 4
roots   byte_table root_input, 0, 32
s0      byte_table substitute_0
s1      byte_table substitute_1
