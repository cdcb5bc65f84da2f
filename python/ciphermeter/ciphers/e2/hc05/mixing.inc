; E2's function f, which is the S-box on each byte of a half and then the mixing layer, and its inverse.
;
; With a and b for the half's two words, mixing is b[i] ^= a[i], a[i] ^= b[i + 2], b[i] ^= a[i - 1], a[i] ^= b[i].
; The source supplies two bytes at `spare`, of which f needs one.

        include "../constants.inc"
        include "hc05/tables.inc"

sbox_entry      function n = SBOX[n]
sbox_place      function value, n = SBOX[n] == value ? n : sbox_place(value, n + 1)
inverse_entry   function n = sbox_place(n, 0)

; A ^= the S-box's entry for the byte at `address`.
xor_substituted macro address
        ldx     address
        eor     sbox,x
        endm

; to = f(from); the two may be the same. If `added` is given, added(n) is an operand whose byte 0 is XORed into byte n
; of the result. It may be indexed by the byte at `index`. Clobbers X.
substitute_and_mix macro to, from, added=, index=
        for     i, 0, 1                         ; the first two steps, for i and i + 2
        ldx     from + i
        lda     sbox,x
        sta     to + i
        xor_substituted from + 4 + i
        sta     to + 4 + i
        xor_substituted from + 2 + i
        sta     i == 0 ? spare : to + 3         ; a[2] is still needed after its place is taken
        eor     to + 4 + i
        xor_substituted from + 6 + i
        sta     to + 6 + i
        eor     to + i
        sta     to + i
        endfor
        ifnb    index
        ldx     index
        endif
        irp     i, 2, 1, 0, 3                   ; the last two
        if      i != 2
        lda     i == 3 ? spare : to + (i - 1 & 3)
        endif
        eor     to + 4 + i
        ifnb    added
        on_byte eor, added(4 + i), 0
        endif
        sta     to + 4 + i
        ifnb    added
        on_byte eor, added(4 + i), 0
        on_byte eor, added(i), 0
        endif
        eor     i == 2 ? spare : to + i
        sta     to + i
        endr
        endm

; half = the inverse of f, of the half XOR the one at `added` if that is given. Clobbers X.
unmix_and_substitute macro half, added=
        for     i, 3, 0, -1                     ; b[0] and b[1] go to `spare`
.next   set     i + 1 & 3
        lda     half + i
        eor     half + 4 + i
        ifnb    added
        eor     added + i
        eor     added + 4 + i
        endif
        sta     half + i
        eor     half + 4 + .next
        ifnb    added
        eor     added + 4 + .next
        endif
        sta     unmixed_b(half, .next)
        endfor
        irp     i, 1, 3, 0, 2
        lda     half + i
        eor     unmixed_b(half, i ^ 2)
        tax
        eor     unmixed_b(half, i)
        ldx     inverse_sbox,x
        stx     half + i
        tax
        lda     inverse_sbox,x
        sta     half + 4 + i
        endr
        endm

unmixed_b       function half, i = i < 2 ? spare + i : half + 4 + i

; The end of a round: half ^= the S-box's entries for the bytes at `mixed`, the first going to the end. Clobbers X.
finish_round macro half, mixed
        for     n, 0, 7
        lda     half + (n - 1 & 7)
        xor_substituted mixed + n
        sta     half + (n - 1 & 7)
        endfor
        endm
