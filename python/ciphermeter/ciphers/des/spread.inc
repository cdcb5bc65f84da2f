; The tables of the fast firmware. Each gives what one byte adds to another under a permutation of bits, and is left
; out if that is nothing.

; Of the skews that keep boxes whole, this one needs the fewest tables.
SKEW    equ     3

        include "layout.inc"

; Sets WEIGHTS to lead from a box's four outputs, through P, to a byte of the half.
output_weights macro box, byte
WEIGHTS set     0
        for     position, 0, 7
        if      output_at(byte, position) / 4 == box
WEIGHTS set     WEIGHTS | 1 << position << 8 * (3 - output_at(byte, position) % 4)
        endif
        endfor
        endm

; A subkey is a byte for each box. Each byte also carries, as input 6, one of the eight key bits that PC2 drops. So a
; subkey holds all of C and D, and the next is a permutation of it. This order needs the fewest tables.
CARRIED array   18, 25, 22, 9, 38, 54, 35, 43
UNUSED_INPUT    equ     7

held_bit        function box, input = input == 6 ? CARRIED[box] - 1 : chosen_bit(box, input)

; The bit of the key, 0 to 63, that is an input of a box in a round.
key_bit         function round, box, input = PC1[before_shift(held_bit(box, input), total_shift(round))] - 1

; Sets WEIGHTS to lead from the byte of box `from` to that of box `to`, in the subkey that is `shift` places further on.
key_weights macro from, to, shift
WEIGHTS set     0
        for     old, 0, 6
        for     new, 0, 6
        if      before_shift(held_bit(to, new), shift) == held_bit(from, old)
WEIGHTS set     WEIGHTS | 1 << position_of(to, new) << 8 * position_of(from, old)
        endif
        endfor
        endfor
        endm
