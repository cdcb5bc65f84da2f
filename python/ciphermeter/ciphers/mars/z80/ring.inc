; The ring T on which MARS's key expansion works: 15 words at `ring`, within a page.

RING_WORDS      equ     15
KEY_WORDS       equ     KEY_BITS / 32
PASSES          equ     4
SWEEPS          equ     4

ring_word       function i = ring + 4 * ((i + RING_WORDS) % RING_WORDS)

; Follows the key in the ring with its length in words, and then zeros. Clobbers BC, DE and HL.
pad_key macro
        ld      hl,KEY_WORDS
        ld      (ring_word(KEY_WORDS)),hl
        if      FAST
        ld      l,h
        for     address, ring_word(KEY_WORDS) + 2, ring_word(-1) + 2, 2
        ld      (address),hl
        endfor
        else
        ld      hl,ring_word(KEY_WORDS) + 1
        ld      de,ring_word(KEY_WORDS) + 2
        ld      bc,4 * (RING_WORDS - KEY_WORDS) - 2
        ldir
        endif
        endm
