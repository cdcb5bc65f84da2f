; Rotation of the word DEBC by a secret count, in constant flow. The count chooses addresses and never a branch.
; Both ways need eight bytes of RAM at `rotor`, a multiple of eight.

        ifndef  Z80_ROTATE_INCLUDED
Z80_ROTATE_INCLUDED equ 1

        include "z80/words.inc"

; Rotates the word left by A mod 32, with no table. Clobbers A and HL.
;
; The word is scattered over the rotor's lower half, which turns its bytes. The shifts that follow always run: on the
; word if the count asks for them, and else on the upper half.
rotate_in_ram macro
        assert  rotor % 8 == 0, "the rotor must start at a multiple of eight"
        add     a,4                             ; four places left are eight left and four right
        ld      h,a
        rrca
        rrca
        rrca
        and     3
        or      low(rotor)
        ld      l,a
        ld      a,h
        ld      h,high(rotor)
        ld      (hl),c
        irp     register, b, e, d
        inc     l
        res     2,l
        ld      (hl),register
        endr

        xor     3
        ld      c,a                             ; a set bit among the lowest three leaves its shift out
        choose_half
        ld      l,e
        ld      a,(hl)
        ld      l,d
        rrd
        rept    3
        dec     l
        rrd
        endr
        irp     places, 2, 1
        rlc     c
        ld      a,c
        choose_half
        rept    places
        ld      l,d
        ld      a,(hl)
        rla
        ld      l,e
        rl      (hl)
        rept    3
        inc     l
        rl      (hl)
        endr
        endr
        endr
        load32  rotor
        endm

; E and D = the low addresses of the first and last byte of the half that bit 2 of A names.
choose_half macro
        and     4
        or      low(rotor)
        ld      e,a
        or      3
        ld      d,a
        endm

; Rotates the word left by A mod 32, with the rotation_tables. Clobbers A and HL.
rotate_by_table macro
        store32 rotor
        ld      (rotor + 4),bc
        ld      (rotor + 6),de
        point_into_rotor
        read32
        shift_by_table
        endm

; The rotor holds a word twice. For count A, points HL at the copy that shift_by_table needs, and gives its page in A.
point_into_rotor macro
        ld      l,a
        ld      h,high(shift_pages)
        ld      a,(hl)
        inc     h
        ld      l,(hl)
        ld      h,high(rotor)
        endm

; Rotates the word left by the count mod 8, and right by a byte, which lets it work in place. Clobbers A and HL.
shift_by_table macro
        ld      h,a
        ld      l,d
        ld      d,(hl)
        irp     register, e, b, c
        dec     h
        ld      a,(hl)
        ld      l,register
        inc     h
        or      (hl)
        ld      register,a
        endr
        dec     h
        ld      a,(hl)
        or      d
        ld      d,a
        endm

; Emits 18 pages.
rotation_tables macro
        assert  low($) == 0, "the rotation tables must start a page"
shift_pages
        for     count, 0, 255
        db      high(shifted_bytes) + 2 * (count & 7) + 1
        endfor
        for     count, 0, 255
        db      low(rotor) + (-1 - (count >> 3) & 3)
        endfor
shifted_bytes                                   ; for each count, the low and then the high byte of n << count
        for     page, 0, 15
        for     n, 0, 255
        db      n << (page >> 1) >> 8 * (page & 1) & $FF
        endfor
        endfor
        endm

        endif
