; MARS's tables. The S-box is eight pages: one for each byte of S0, then the same of S1.

        include "../constants.inc"
        include "z80/words.inc"

sbox_entry      function n = SBOX[n]
S0              equ     high(sbox)
S1              equ     S0 + 4

; Emits the S-box, and a page with the fix-up's four patterns at every rotation. A pattern, rotated by 0 to 7, takes a
; row of eight bytes that holds it twice from the top down, so that rotation by whole bytes is a choice of start.
mars_tables macro
sbox    word_table sbox_entry, 0
        word_table sbox_entry, 256
patterns
        for     n, 0, 255
        db      rol32(SBOX[FIX_UP_PATTERNS + (n >> 3 & 3)], n >> 5) >> 8 * (~n & 3) & $FF
        endfor
        endm

; H = the page of S0, or of S1 if the carry is set. `four` is 4, or a register that holds it. Clobbers A.
choose_half_by_carry macro four=4
        sbc     a,a
        and     four
        if      S0
        add     a,S0
        endif
        ld      h,a
        endm

; Points HL at the entry for the low nine bits of the word at `address`. Clobbers A.
point_at_entry macro address, four=4
        ld      hl,(address)
        rr      h
        choose_half_by_carry four
        endm

; A = the low address in `patterns` of the top byte of pattern `choice` mod 4, rotated left by A. Clobbers `spare`.
find_pattern macro choice, spare
        rrca
        rrca
        rrca
        and     $E3
        ld      spare,a
        ld      a,choice
        and     3
        add     a,a
        add     a,a
        add     a,a
        or      spare
        endm
