; Rotation of 32-bit words, by a fixed and by a secret count. See words.inc for the operands.

        ifndef  ROTOR_BYTES

        include "hc05/words.inc"

; ---- Fixed counts

; A rotation is a turn by whole bytes and then at most four one-bit steps the shorter way; negative steps go right.
turns_for       function bits = (bits & 31) + 3 >> 3
steps_for       function bits = (bits & 31) - 8 * turns_for(bits)

NO_BYTE equ     -1

; Rotates a word in page zero by single bits, and stores it. On entry byte `in_a` is in A rather than in memory, and
; so is byte `in_x` in X. Leaves byte `in_a` in A. Steps to the right clobber X.
step32  macro   word, steps, in_a, in_x=NO_BYTE
        if      steps < 0
        if      in_x != NO_BYTE
        stx     byte_of(word, in_x)
        endif
        tax                                     ; the bits that A will pass on, ahead of time
        rept    -steps
        lsrx
        for     i, 1, 3
        ror     byte_of(word, in_a - i)
        endfor
        rora
        endr
        else
        rept    steps
        lsla
        for     i, 1, 3
        if      (in_a + i & 3) == in_x
        rolx
        else
        rol     byte_of(word, in_a + i)
        endif
        endfor
        adc     #0
        endr
        if      in_x != NO_BYTE
        stx     byte_of(word, in_x)
        endif
        endif
        sta     byte_of(word, in_a)
        endm

; The same with the whole word in memory, which is quicker for one or two steps. Keeps X.
step_in_memory macro word, steps
        if      steps != 0
        on_byte lda, word, steps > 0 ? 3 : 0
        endif
        rept    steps > 0 ? steps : 0
        lsla
        for     i, 0, 3
        on_byte rol, word, i
        endfor
        endr
        rept    steps < 0 ? -steps : 0
        lsra
        for     i, 3, 0, -1
        on_byte ror, word, i
        endfor
        endr
        endm

; Stores A as byte i of a word that is to end up rotated left by one bit. Give bytes 0 to 3, and keep C between them.
store_doubled macro word, i
        if      i == 0
        on_byte sta, word, 0
        lsla
        else
        rola
        on_byte sta, word, i
        endif
        if      i == 3
        on_byte rol, word, 0
        endif
        endm

; How far byte 0 of `from` has to move to be byte 0 of `to`; 0 if they are different words.
same_word       function p, q = !((p ^ q) & ($FFFF | WORD_INDEXED | WORD_CONSTANT))
turn_between    function to, from = same_word(to, from) ? (from >> WORD_TURN_SHIFT) - (to >> WORD_TURN_SHIFT) & 3 : 0

; The work of rotate32 and add_rotate32. One byte ends in A and, if it pays, one waits in X. When a source turns in
; place, the bytes are taken in the order in which each frees the place of the next.
join_rotate32 macro to, bits, first, rest, may_use_x, p, q=, r=, s=, t=, u=
.target set     turned(to, -turns_for(bits))
.turn   set     turn_between(.target, p)
.in_a   set     cut_bits(p)                     ; whether every byte has to pass through A
        ifnb    q
.in_a   set     1
.turn   set     .turn | turn_between(.target, q)
        endif
.uses_x set     may_use_x && (.turn != 0 || steps_for(bits) > 0)
.in_x   set     NO_BYTE
        assert  .uses_x || .turn == 0, "a word cannot turn in place while X is an index"
        for     n, 0, 3
.i      set     .turn == 1 ? 3 - n : .turn == 2 ? n >> 1 | (n & 1) << 1 : n
.to_x   set     .uses_x && (n == 0 || n == 2 && .turn == 2)
        if      .to_x && .in_x != NO_BYTE
        stx     byte_of(.target, .in_x)
        endif
        if      .in_a
        join_bytes .i, first, rest, p, q, r, s, t, u
        if      .to_x
        tax
        elif    n < 3
        on_byte sta, .target, .i
        endif
        elif    .to_x
        on_byte ldx, p, .i
        elif    n == 3
        on_byte lda, p, .i
        elif    .target != p
        on_byte lda, p, .i
        on_byte sta, .target, .i
        endif
.in_x   set     .to_x ? .i : .in_x
        endfor
        step32  .target, steps_for(bits), .turn == 1 ? 0 : 3, .in_x
        endm

; to = (p XOR q XOR ...) <<< bits, where `bits` may be negative and `to` lies in page zero. p or q may be `to`
; itself, in any turn; it is cheapest when turned(p, turns_for(bits)) is `to`. Only p and q may be indexed.
; Clobbers X.
rotate32 macro  to, bits, p, q=, r=, s=, t=, u=
        ifnb    q
        join_rotate32 to, bits, eor, eor, !((p | q) & WORD_INDEXED), p, q, r, s, t, u
        elif    turned(p, turns_for(bits)) == to && steps_for(bits) >= -2 && steps_for(bits) <= 2
        step_in_memory to, steps_for(bits)
        else
        join_rotate32 to, bits, eor, eor, !(p & WORD_INDEXED), p
        endif
        endm

; to = (p + q) <<< bits. If p is `to`, no byte may have to move. Clobbers X, unless a source is indexed and the steps
; go left.
add_rotate32 macro to, bits, p, q
        assert  turn_between(turned(to, -turns_for(bits)), p) == 0, "a sum cannot turn in place"
        join_rotate32 to, bits, add, adc, !((p | q) & WORD_INDEXED), p, q
        endm

; ---- Secret counts
;
; MUL by 2^(count mod 8) splits each byte into the part that stays and the part that moves up. The joined bytes go
; into a rotor, which holds three of them twice, so that X can choose at which one the result starts.

ROTOR_BYTES     equ     9
ROTOR_POWER     equ     7                       ; offsets of two bytes that are free between rotations
ROTOR_TURN      equ     8

; Set this to 1 before the include to trade a few cycles of each rotation for most of its table.
        ifndef  SMALL_ROTATION_TABLE
SMALL_ROTATION_TABLE equ 0
        endif

; The result of variable_rotate, as an operand. It is valid while X is kept; with the large table, byte ROTOR_TURN of
; the rotor holds a copy of X.
rotated function rotor = indexed(rotor)

; Emits the table that variable_rotate needs, once in a program.
rotation_table macro
rotation_powers
        for     count, 0, SMALL_ROTATION_TABLE ? 7 : 31
        fcb     1 << (count & 7)
        endfor
        if      !SMALL_ROTATION_TABLE
rotation_turns
        for     count, 0, 31
        fcb     -(count >> 3) & 3
        endfor
        endif
        endm

; rotated(rotor) = (p XOR q) <<< A, of which the low five bits count. q is optional. Either may be the word at `rotor`
; itself, unturned; neither may be indexed. The rotor lies in page zero. Clobbers X.
variable_rotate macro rotor, p, q=
        if      SMALL_ROTATION_TABLE
        sta     rotor + ROTOR_TURN
        and     #7
        tax
        else
        and     #31
        tax
        lda     rotation_turns,x
        sta     rotor + ROTOR_TURN
        endif
        ldx     rotation_powers,x
        stx     rotor + ROTOR_POWER
        for     i, 0, 3
.moved  set     rotor + (i == 2 ? 0 : 5 + i)    ; where the part that moves up waits: a place not yet needed
        join_bytes i, eor, eor, p, q
        if      i > 0
        ldx     rotor + ROTOR_POWER
        endif
        mul
        if      i == 0
        sta     rotor + 4
        else
        ora     rotor + (i == 3 ? 0 : 4 + i)
        sta     rotor + i
        endif
        if      i == 1 || i == 2
        sta     rotor + 4 + i
        endif
        if      i < 3
        stx     .moved
        endif
        endfor
        txa
        ora     rotor + 4
        sta     rotor
        sta     rotor + 4
        if      SMALL_ROTATION_TABLE
        lda     rotor + ROTOR_TURN
        lsra
        lsra
        lsra
        nega
        and     #3
        tax
        else
        ldx     rotor + ROTOR_TURN
        endif
        endm

        endif
