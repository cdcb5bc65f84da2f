; One round of RC6 as the body of a loop: the words change places while they are worked on.
;
; The source supplies the variables `rotor`, `count` and, to decrypt, `held`; the routine `rotate`; and the subkeys:
; `fetch_subkey n` makes subkey(n) an operand, where n is 0 or 1 for the round's two. Fetching may clobber the rotor.

        include "quadratic.inc"

A_WORD  equ     block
B_WORD  equ     block + 4
C_WORD  equ     block + 8
D_WORD  equ     block + 12

; A, B, C, D = B, ((C ^ f(D)) <<< f(B)) + subkey 1, D, ((A ^ f(B)) <<< f(D)) + subkey 0
encrypt_round macro
        quadratic rotor, D_WORD, rotor + 4
        lda     rotor
        sta     rotor + ROTOR_TURN
        xor32   C_WORD, C_WORD, rotor
        quadratic rotor, B_WORD, rotor + 4
        lda     rotor
        and     #31                             ; the spare bits of `count` belong to the source
        sta     count
        xor32   rotor, rotor, A_WORD
        copy32  A_WORD, B_WORD
        lda     rotor + ROTOR_TURN
        jsr     rotate
        copy32  B_WORD, rotated(rotor)
        fetch_subkey 0
        copy32  rotor, C_WORD
        copy32  C_WORD, D_WORD
        add32   D_WORD, B_WORD, subkey(0)
        lda     count
        jsr     rotate
        copy32  B_WORD, rotated(rotor)
        fetch_subkey 1
        add32   B_WORD, B_WORD, subkey(1)
        endm

; A, B, C, D = ((D - subkey 0) >>> f(C)) ^ f(A), A, ((B - subkey 1) >>> f(A)) ^ f(C), C
decrypt_round macro
        fetch_subkey 1
        sub32   rotor, B_WORD, subkey(1)
        quadratic held, A_WORD, rotor + 4
        copy32  B_WORD, A_WORD
        lda     held
        nega
        jsr     rotate
        copy32  A_WORD, rotated(rotor)
        quadratic rotor, C_WORD, rotor + 4
        lda     rotor
        sta     count
        xor32   A_WORD, A_WORD, rotor
        fetch_subkey 0
        sub32   rotor, D_WORD, subkey(0)
        copy32  D_WORD, C_WORD
        copy32  C_WORD, A_WORD
        lda     count
        nega
        jsr     rotate
        xor32   A_WORD, rotated(rotor), held
        endm

; to += word, or to -= word when decrypting.
whiten  macro   to, word
        if      DECRYPT
        sub32   to, to, word
        else
        add32   to, to, word
        endif
        endm
