; The toy cipher on the 68HC05. ciphermeter defines RAM_START, ROM_START, KEY_BITS and DECRYPT.
; It writes `key`, calls `schedule` if there is one, writes `block`, calls `run`, and reads the answer at `block`.

ROUNDS          equ     8
BLOCK_BYTES     equ     8

        org     RAM_START
key     rmb     KEY_BITS / 8
block   rmb     BLOCK_BYTES
before  rmb     1                               ; the byte that was changed last
rounds_left rmb 1

        org     ROM_START

; Encrypts `block` in place. Keeps the key; clobbers A and X.
run     lda     #ROUNDS
        sta     rounds_left
        lda     block + BLOCK_BYTES - 1
.round  clrx
.byte   sta     before
        lda     block,x
        eor     key,x
        add     before
        lsla
        adc     #0                              ; the top bit comes round, without a branch
        eor     key + BLOCK_BYTES,x
        sta     block,x
        incx
        cpx     #BLOCK_BYTES
        bne     .byte
        dec     rounds_left
        bne     .round
        rts
