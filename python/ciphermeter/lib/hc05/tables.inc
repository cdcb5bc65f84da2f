; Look-up tables, worked out while assembling. These chips have no cache, so a secret index leaks no time.

        ifndef  TABLES_INCLUDED
TABLES_INCLUDED equ 1

        include "hc05/words.inc"

; Emits byte `plane` of entry(0), entry(1) and so on, where `entry` is a function.
byte_table macro entry, plane=0, count=256
        for     n, 0, count - 1
        fcb     entry(n) >> 8 * plane & $FF
        endfor
        endm

; Emits a table of words as four tables of bytes, so that X reaches 256 words with no scaling.
word_table macro entry, count=256
        for     plane, 0, 3
        byte_table entry, plane, count
        endfor
        endm

; Word X of such a table, as an operand.
table_word function table, count = indexed(spread(table, count))

; Emits the 512 bytes with which add_rotated32 and look_up_rotated32 rotate left by `bits`, 1 to 7.
shift_tables macro bits
        for     n, 0, 511
        fcb     (n & $FF) << bits >> 8 * (n >> 8) & $FF
        endfor
        endm

; to = from, rotated left as `tables` do. The words must not overlap or be indexed. Clobbers X; keeps C.
look_up_rotated32 macro to, from, tables
        on_byte ldx, from, 3
        for     i, 0, 3
        lda     tables + 256,x
        on_byte ldx, from, i
        ora     tables,x
        on_byte sta, to, i
        endfor
        endm

; to += from, rotated left as `tables` do. The words must not overlap or be indexed. Clobbers X.
add_rotated32 macro to, from, tables
        on_byte ldx, from, 3
        for     i, 0, 3
        lda     tables + 256,x
        on_byte ldx, from, i
        ora     tables,x
        add_byte to, i
        on_byte sta, to, i
        endfor
        endm

        endif
