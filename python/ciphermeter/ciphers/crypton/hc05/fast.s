; Crypton unrolled, so that the turns and constants of the round keys are only addresses and immediate bytes.

        include "common.inc"

        org     RAM_START
kept    rmb     8 * 6                           ; each row, then the XORs of its bytes 0 and 2, and 1 and 3
last_key rmb    16
first   rmb     1
second  rmb     1
third   rmb     1
total   rmb     1
        overlay
block   rmb     16
        next_overlay
key     rmb     KEY_BYTES
        end_overlay

kept_byte       function n, i = kept + 6 * n + (i & 3)
kept_step       function n, i = kept + 6 * n + 4 + (i & 1)
key_row         function round, row = turned(kept_byte(4 * (round & 1) + row, 0), -key_turn(round, row))

; to = pi(from) ^ `value` in each byte, for word operands that may be the same.
permute macro   to, from, value=0
        gather  from
        pi      PI_TERMS
        add_constant value
        for     n, 0, 3
        pi      PI_ORDER[n]
        on_byte sta, to, PI_ORDER[n]
        endfor
        endm

; Makes kept row n, but for the XOR of the other matrix's rows. A key shorter than 256 bits ends in zeros.
scramble macro  n
        for     m, 0, 3
        if      m == 0
        lda     key + n
        elif    8 * PI_ORDER[m] < KEY_BYTES
        eor     key + n + 8 * PI_ORDER[m]
        endif
        keep_running m
        endfor
        pi      PI_TERMS
        for     m, 0, 3
.i      equ     PI_ORDER[m]
        pi      .i
        eor     #root_byte(n, .i - schedule_turn(n)) ^ (m & 1 ? root_byte(n, .i - 2 - schedule_turn(n)) : 0)
        tax
        ldx     sbox(.i),x
        stx     kept_byte(n, .i - schedule_turn(n))
        endfor
        endm

; One line of a round, with its key.
mix_line macro  round, line
.n      equ     4 * (round & 1) + line
        gamma   round, line
        pi      PI_TERMS
        add_constant key_constant(round, line)
        for     i, 0, 1
        pi      i
        on_byte eor, key_row(round, line), i
        sta     cell(round, line, i)
        pi      i + 2
        eor     kept_step(.n, i + key_turn(round, line))
        sta     cell(round, line, i + 2)
        endfor
        endm

        org     ROM_START

; Makes `kept` and `last_key`, which has passed through pi so that the last round need not.
schedule
        for     n, 0, 7
        scramble n
        endfor
        for     i, 0, 3
        for     matrix, 0, 1
        lda     kept_byte(4 * matrix, i)
        for     row, 1, 3
        eor     kept_byte(4 * matrix + row, i)
        endfor
        if      matrix == 0
        sta     first
        endif
        endfor
        tax
        for     n, 0, 7
        if      n == 4
        ldx     first
        endif
        if      n > 0
        txa
        endif
        eor     kept_byte(n, i)
        sta     kept_byte(n, i)
        if      i >= 2 && !DECRYPT
        eor     kept_byte(n, i - 2)
        sta     kept_step(n, i)
        endif
        endfor
        endfor

        for     n, 0, DECRYPT ? 7 : -1
        permute kept_byte(n, 0), kept_byte(n, 0)
        for     i, 1, 0, -1
        if      i == 0
        lda     kept_byte(n, 2)
        endif
        eor     kept_byte(n, i)
        sta     kept_step(n, i)
        endfor
        endfor

        for     row, 0, 3
        permute last_key + 4 * row, turned(key_row(ROUNDS, row), row + 1), key_constant(ROUNDS, row)
        endfor
        rts

; Encrypts or decrypts `block`.
run     for     i, 0, 15
        lda     block + i
        on_byte eor, key_row(0, i / 4), i % 4
        add_constant key_constant(0, i / 4)
        sta     block + i
        endfor
        for     round, 1, ROUNDS - 1
        for     line, 0, 3
        mix_line round, line
        endfor
        endfor
        for     i, 0, 15
        ldx     block + i
        lda     sbox(i + i / 4 + 1),x
        eor     last_key + i
        sta     block + i
        endfor
        rts

s0      byte_table substitute_0
s1      byte_table substitute_1
