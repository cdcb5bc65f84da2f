; 32-bit words for the 68HC05: operands, copying, addition and XOR.
;
; A word operand is a number that says where each of the four bytes is. A bare address is a little-endian word, and
; the functions below make the other kinds. They nest, as in turned(indexed(table), 1). Byte i is always the one of
; weight 256^i. Unless a macro says otherwise it clobbers A and the flags, keeps X, and runs the same instructions
; for all data.

        ifndef  WORD_INDEXED

WORD_BIG_ENDIAN equ     1 << 32
WORD_INDEXED    equ     1 << 33
WORD_CONSTANT   equ     1 << 34
WORD_LOW_BYTE   equ     1 << 35
WORD_GAP_SHIFT  equ     36                      ; 12 bits: the room between one byte and the next
WORD_CUT_SHIFT  equ     48                      ; 3 bits
WORD_CUT_AT_SHIFT equ   51                      ; 2 bits: the word's turn when it was cut
WORD_LOW_AT_SHIFT equ   53                      ; 2 bits: the same for low_byte
WORD_TURN_SHIFT equ     55                      ; 2 bits

big_endian      function w = w | WORD_BIG_ENDIAN
indexed         function w = w | WORD_INDEXED   ; X is added to the address
constant        function n = n & $FFFFFFFF | WORD_CONSTANT
spread          function w, distance = w | distance - 1 << WORD_GAP_SHIFT       ; its bytes lie `distance` apart

; The word rotated left by whole bytes, which costs nothing: the bytes are only renamed.
turned          function w, bytes = w + ((bytes & 3) << WORD_TURN_SHIFT) & (4 << WORD_TURN_SHIFT) - 1

; The word with all but its lowest byte taken as zero.
low_byte        function w = w | WORD_LOW_BYTE | w >> WORD_TURN_SHIFT << WORD_LOW_AT_SHIFT

; The word with its lowest 1 to 7 bits taken as zero, which makes a shift of a rotation. For a first source only.
cut             function w, bits = w | bits << WORD_CUT_SHIFT | w >> WORD_TURN_SHIFT << WORD_CUT_AT_SHIFT
cut_bits        function w = w >> WORD_CUT_SHIFT & 7

; Whether byte i was the lowest one at the turn that the field at `shift` recalls.
was_lowest      function w, i, shift = (i - (w >> WORD_TURN_SHIFT) + (w >> shift) & 3) == 0

byte_number     function w, i = i - (w >> WORD_TURN_SHIFT) & 3 ^ (w & WORD_BIG_ENDIAN ? 3 : 0)
byte_of         function w, i = (w & $FFFF) + byte_number(w, i) * ((w >> WORD_GAP_SHIFT & $FFF) + 1)

; Applies an instruction to byte i of a word.
on_byte macro   instruction, word, i
        if      word & WORD_LOW_BYTE && !was_lowest(word, i, WORD_LOW_AT_SHIFT)
        ifdif   instruction, eor
        instruction #0
        endif
        elif    word & WORD_CONSTANT
        instruction #word >> 8 * byte_number(word, i) & $FF
        elif    word & WORD_INDEXED
        instruction byte_of(word, i),x
        else
        instruction byte_of(word, i)
        endif
        if      cut_bits(word) && was_lowest(word, i, WORD_CUT_AT_SHIFT)
        ifdif   instruction, lda
        error   "only a first source can be cut"
        endif
        and     #low($FF << cut_bits(word))
        endif
        endm

; A = byte i of p, joined to that of each further word by an instruction: `first` for byte 0, else `rest`.
join_bytes macro i, first, rest, p, q=, r=, s=, t=, u=
        on_byte lda, p, i
        irp     operand, q, r, s, t, u
        ifnb    operand
        if      i == 0
        on_byte first, operand, i
        else
        on_byte rest, operand, i
        endif
        endif
        endr
        endm

; In the macros below, `to` may be one of the sources if both name the bytes alike. For a word that is to turn in
; place, see rotate32 in rotate.inc.
join32  macro   to, first, rest, p, q=, r=, s=
        for     i, 0, 3
        join_bytes i, first, rest, p, q, r, s
        on_byte sta, to, i
        endfor
        endm

; to = from. Keeps C.
copy32  macro   to, from
        for     i, 0, 3
        on_byte lda, from, i
        on_byte sta, to, i
        endfor
        endm

; to = p XOR q, and XOR r and s if they are given. Keeps C.
xor32   macro   to, p, q, r=, s=
        join32  to, eor, eor, p, q, r, s
        endm

; to = p + q. C is the carry.
add32   macro   to, p, q
        join32  to, add, adc, p, q
        endm

; to = p - q. C is the borrow.
sub32   macro   to, p, q
        join32  to, sub, sbc, p, q
        endm

; One step of a sum of words: A += byte i of `word`, with the carry of the step before unless i is 0.
add_byte macro  word, i
        if      i == 0
        on_byte add, word, i
        else
        on_byte adc, word, i
        endif
        endm

; The same for a difference.
subtract_byte macro word, i
        if      i == 0
        on_byte sub, word, i
        else
        on_byte sbc, word, i
        endif
        endm

        endif
