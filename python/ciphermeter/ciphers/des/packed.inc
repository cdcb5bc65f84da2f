; What the compact firmware shares: S-boxes of two to a byte, and a key that is rotated where a transposition leaves it.

        include "layout.inc"

; Sets WEIGHTS to pack a box's four outputs in the order in which P takes them, so that each is one shift away. The
; `group` boxes that share a byte are packed together, from its top if `from_top` and else from its bottom.
packing_weights macro box, group, from_top
WEIGHTS set     0
.taken  set     0
        for     n, 0, 31
.output equ     output_at(n / 8, 7 - n % 8)
        if      .output / 4 == box
WEIGHTS set     WEIGHTS | 1 << (from_top ? 7 - .taken : .taken) << 8 * (3 - .output % 4)
        endif
.taken  set     .taken + (.output / 4 / group == box / group)
        endfor
        endm

; PC1 is a transposition, as IP is. Of the key's columns, C has 0 to 2 and the top of 3, and D has 6 down to 4 and the
; bottom of 3. These give where a bit of C and D then is.
column_of               function n = (PC1[n] - 1) % 8
position_in_column      function n = (PC1[n] - 1) / 8

; One carry chain through these columns rotates both C and D left. It starts with the bit D_ENTRY of the shared column,
; and the bit that falls out belongs at C_EXIT there. To rotate right, run the chain backward and exchange the two.
KEY_CHAIN       array   4, 5, 6, 3, 2, 1, 0
SHARED_COLUMN   equ     3
D_ENTRY         equ     3
C_EXIT          equ     4
