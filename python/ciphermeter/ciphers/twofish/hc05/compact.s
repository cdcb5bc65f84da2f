; Twofish in little RAM: the schedule makes only the key of the S-boxes, and each pair of subkeys is made when it is
; needed. One loop serves the rounds and the whitening, and as it calls nothing it needs no stack.

        include "common.inc"
        include "reed-solomon.inc"

PAIR_BIAS       equ     128 - 8                 ; so that bit 7 of `pair` tells a round from whitening
PAIR_STEP       equ     DECRYPT ? -2 : 2
FIRST_ROUND     equ     DECRYPT ? SUBKEYS - 2 : 8

        org     RAM_START
key     rmb     KEY_BYTES
sbox_key rmb    KEY_BYTES / 2
block   rmb     16
subkeys rmb     8
second_sum rmb  4                               ; at first g of the second word
sum     rmb     3                               ; its last byte falls on `boxed`, which is done with by then
boxed   rmb     4                               ; the results of h's S-boxes
pair    rmb     1

; Passes A through the last q of byte i, into `boxed` and A.
finish_box macro i
        tax
        lda     q_table(LAST_Q[i]),x
        sta     boxed + i
        endm

; A = a byte of MDS times `boxed`. Each row has one factor twice, so that two look-ups make it. Take the rows in
; order, straight after the last finish_box, and keep X between them. Keeps C.
mds_row macro   row
        if      row == 0
        mds_terms 2, times_5B, 1, times_EF, 0
        elif    row == 1
        txa
        mds_terms 2, times_EF, 0, times_5B, 3
        elif    row == 2
        txa
        mds_terms 3, times_EF, 1, times_5B, 2
        else
        lda     boxed
        mds_terms 2, times_EF, 3, times_5B, 1
        endif
        endm

; A = first_table[A ^ boxed[partner]] ^ second_table[boxed[single]] ^ boxed[plain], and X = boxed[single].
mds_terms macro partner, first_table, single, second_table, plain
        eor     boxed + partner
        tax
        lda     first_table,x
        ldx     boxed + single
        eor     second_table,x
        eor     boxed + plain
        endm

; to = MDS times `boxed`, plus `addend` if there is one.
mds     macro   to, addend=
        for     row, 0, 3
        mds_row row
        ifnb    addend
        add_byte addend, row
        endif
        on_byte sta, to, row
        endfor
        endm

; The S-boxes of the h behind subkey `pair` + `odd`.
subkey_boxes macro odd
        for     i, 0, 3
        subkey_stages i, odd
        finish_box i
        endfor
        endm

; Makes the two `subkeys` of `pair`.
subkey_pair macro
.unturned equ   turned(subkeys + 4, -1)
        subkey_boxes 1
        mds     turned(.unturned, -1)
        subkey_boxes 0
        mds     subkeys, .unturned
        add_rotate32 subkeys + 4, 9, .unturned, subkeys
        endm

; Branches if this round reads the second half.
if_side_8 macro target
        if      DECRYPT
        brclr   1, pair, target
        else
        brset   1, pair, target
        endif
        endm

; The S-boxes of g for the word input(side). What depends on the side is here twice, which is quicker than to
; exchange the halves.
g_boxes macro   input
        if_side_8 .other
        sided_boxes input(0)
        bra     .last
.other  sided_boxes input(8)
.last   g_stages 3
        finish_box 3
        endm

; Three S-boxes of g. Leaves the input of the fourth in X.
sided_boxes macro word
        for     i, 0, 2
        on_byte ldx, word, i
        g_stages i
        finish_box i
        endfor
        on_byte ldx, word, 3
        endm

; Ends a round, and goes on to the next pair.
end_round macro side
        feistel side, subkeys, subkeys + 4
        lda     pair
        add     #PAIR_STEP
        if      side == 8
        cmp     #PAIR_BIAS + FIRST_ROUND + ROUNDS * PAIR_STEP
        beq     exchange
        endif
        jmp     next_pair
        endm

        org     ROM_START

; Makes `sbox_key`. Clobbers `block`.
schedule
        reed_solomon block
        rts

; Encrypts or decrypts `block`.
run     lda     #PAIR_BIAS + FIRST_WHITENING
next_pair
        sta     pair
        subkey_pair
        brset   7, pair, round

        clrx                                    ; whitening: bit 1 of `pair` tells which half
        brclr   1, pair, .whiten
        ldx     #8
.whiten for     word, 0, 4, 4
        xor32   indexed(block + word), indexed(block + word), subkeys + word
        endfor
        lda     pair
        add     #2
        cmp     #PAIR_BIAS + LAST_WHITENING + 4
        beq     .done
        cmp     #PAIR_BIAS + FIRST_WHITENING + 4
        bne     .next
        lda     #PAIR_BIAS + FIRST_ROUND
.next   jmp     next_pair
.done   rts

round   g_boxes second_input
        mds     second_sum
        g_boxes first_input
        mds     sum, second_sum
        add32   second_sum, second_sum, sum
        if_side_8 .other
        end_round 0
.other  end_round 8

; The specification exchanges the halves in all rounds but the last, an odd number of times.
exchange
        ldx     #7
.next   lda     block,x
        sta     boxed
        lda     block + 8,x
        sta     block,x
        lda     boxed
        sta     block + 8,x
        decx
        bpl     .next
        lda     #PAIR_BIAS + LAST_WHITENING
        jmp     next_pair

q_0     function n = Q0[n]
q_1     function n = Q1[n]
by_5B   function n = mds_product($5B, n)
by_EF   function n = mds_product($EF, n)

q0      byte_table q_0
q1      byte_table q_1
times_5B byte_table by_5B
times_EF byte_table by_EF
