; The toy cipher on the Z80. ciphermeter defines RAM_START, ROM_START, KEY_BITS and DECRYPT.
; It writes `key`, calls `schedule` if there is one, writes `block`, calls `run`, and reads the answer at `block`.

ROUNDS          equ     8
BLOCK_BYTES     equ     8

        org     RAM_START
key     ds      KEY_BITS / 8
block   ds      BLOCK_BYTES

        org     ROM_START

; Encrypts `block` in place. Keeps the key; clobbers AF, BC, E, HL and IX.
run     ld      c,ROUNDS
        ld      a,(block + BLOCK_BYTES - 1)
.round  ld      hl,block
        ld      ix,key
        ld      b,BLOCK_BYTES
.byte   ld      e,a                             ; the byte that was changed last
        ld      a,(hl)
        xor     (ix)
        add     a,e
        rlca
        xor     (ix + BLOCK_BYTES)
        ld      (hl),a
        inc     hl
        inc     ix
        djnz    .byte
        dec     c
        jr      nz,.round
        ret
