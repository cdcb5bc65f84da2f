; RC6 with the schedule's three passes side by side. It uses the second bank and consumes the key.
;
; A state is a ring of the key words and then the last subkey. H stays on the page of the variables. In the second bank,
; B and C are the offsets of the oldest and the newest word in each ring, D is the low address of the state at hand and
; E that of the sweep's first. H' is where the state at hand has its newest word, which is C' except in a first step.

        include "z80/pages.inc"
        include "z80/rotate.inc"
        include "passes.inc"

        org     RAM_START
rotor   ds      8
block   ds      16
spare   ds      4                               ; zero in the schedule; the block's fifth word in a round
input   ds      4                               ; of the first pass
states  ds      3 * STATE_BYTES
        assert  high($ - 1) == high(rotor), "the variables must share a page"

state   function n = states + n * STATE_BYTES
subkey  equ     state(0) + KEY_BYTES
key     equ     state(0)

; The rings' offsets run on from sweep to sweep. This is that of the oldest word before step i of sweep n + 1.
oldest_at function n, i = 4 * (n * SUBKEYS + i) % KEY_BYTES

; Prepares the second bank for step i of sweep n + 1.
place_rings macro n, i
        ld      bc,oldest_at(n, i) << 8 | oldest_at(n, i + KEY_BYTES / 4 - 1)
        ld      h,c
        ld      e,low(state(n))
        exx
        endm

; Points HL at an offset in the state at hand.
point_at macro  offset
        exx
        ld      a,d
        add     a,offset
        exx
        ld      l,a
        endm

; Sets Z if `input` is that of step i.
at_step macro   i
        ld      a,(input)
        cp      low(plain_subkey(i))
        endm

; Calls a routine with HL at a variable.
call_at macro   routine, address
        ld      l,low(address)
        call    routine
        endm

        org     ROM_START
square_low      function n = n * n
square_high     function n = n * n >> 8
squares page_table square_high
        page_table square_low, 128              ; the rest would repeat these

; Runs the first two sweeps and opens the third; to decrypt, it finishes that too. Clobbers all registers.
schedule
        for     n, 1, 2
        ld      hl,key
        ld      de,state(n) + oldest_at(n, 0)
        ld      bc,KEY_BYTES - oldest_at(n, 0)
        ldir
        if      oldest_at(n, 0)
        ld      e,low(state(n))
        ld      c,oldest_at(n, 0)
        ldir
        endif
        endfor
        place_rings 0, 0
        call    sweep
        call    sweep
        if      DECRYPT
        jr      sweep
        endif

; Takes the first step of a sweep, for which the first state's subkey and its newest word count as zero.
open_state
        exx
        ld      d,e
        ld      a,low(spare)
        sub     e
        ld      h,a
        exx
        ld      bc,0
        ld      d,b
        ld      e,b
        ld      hl,spare
        call    write_word
        call    write_subkey
        ld      bc,P32 & $FFFF
        ld      de,P32 >> 16
        jr      steps_on_word

; Runs the sweep whose first state is in E', and moves that on.
sweep   call    open_state
.next   call    steps
        at_step SUBKEYS - 1
        jr      nz,.next
        exx
        ld      a,e
        add     a,STATE_BYTES
        ld      e,a
        exx
        ret

; Takes one step in each state of the sweep, and leaves the last one's subkey in the word.
steps   ld      bc,Q32 & $FFFF
        ld      de,Q32 >> 16
        call_at add_word, input
steps_on_word
        store32 input
        exx
        ld      a,e
.state  ld      d,a
        add     a,KEY_BYTES
        exx
        ld      l,a
        call    add_word
        point_at h
        add32
        rotate32 3
        call    write_subkey
        push    de
        push    bc
        point_at h
        call    add_word
        ld      a,c
        ex      af,af'
        point_at b
        push    hl
        call    add_word
        ex      af,af'
        call    rotate
        pop     hl
        write32
        pop     bc
        pop     de
        exx
        ld      h,c
        ld      a,d
        sub     STATE_BYTES
        cp      low(states)
        jp      p,.state

        ld      c,b
        ld      h,b
        ld      a,b
        add     a,4
        if      KEY_BYTES & KEY_BYTES - 1
        cp      KEY_BYTES
        jr      nz,.inside
        xor     a
.inside
        else
        and     KEY_BYTES - 1
        endif
        ld      b,a
        exx
        ret

write_subkey
        point_at KEY_BYTES
write_word
        write32
        ret

; Adds the next subkey to the word of the block at HL, or subtracts it to decrypt.
mix_subkey
        push    hl
        call    DECRYPT ? steps_back : steps
        pop     hl
        if      DECRYPT
subtract_subkey
        load32  subkey
        sub32_to
        ret
        else
add_to_word
        call    add_word
        ld      a,l
        sub     3
        ld      l,a
        jr      write_word
        endif

; Encrypts or decrypts `block`. The first subkey that it needs is ready. Clobbers all registers.
run
        if      !DECRYPT
        place_rings 2, 1
        load32  subkey
        ld      hl,block + 4
        call    add_to_word
        call_at mix_subkey, block + 12
.round  call_at quadratic, block + 12
        push    bc
        call_at xor_word, block + 8
        push    de
        push    bc
        call_at quadratic, block + 4
        ld      a,c
        ex      af,af'
        call_at xor_word, block
        call_at write_word, spare
        pop     bc
        pop     de
        ex      af,af'
        call    rotate
        call_at write_word, block + 8
        pop     bc
        ld      a,c
        load32  spare
        call    rotate
        call_at write_word, spare
        ld      l,low(block + 4)
        ld      de,block
        ld      bc,16
        ldir
        call_at mix_subkey, block + 12
        call_at mix_subkey, block + 4
        at_step SUBKEYS - 3
        jr      nz,.round
        call_at mix_subkey, block
        ld      l,low(block + 8)
        jp      mix_subkey

        else
        place_rings 2, SUBKEYS
        ld      hl,block + 8
        call    subtract_subkey
        call_at mix_subkey, block
.round  call_at mix_subkey, block + 4
        call_at mix_subkey, block + 12
        ld      de,spare + 3
        ld      l,low(block + 15)
        ld      bc,16
        lddr
        call_at quadratic, block + 12
        store32 block                           ; the word that belongs here is still in `spare`
        call_at quadratic, block + 4
        push    de
        push    bc
        ld      a,c
        load32  block + 8
        call    rotate_right
        call_at xor_word, block
        store32 block + 8
        ld      a,(block)
        load32  spare
        call    rotate_right
        store32 block
        pop     bc
        pop     de
        call_at xor_word, block
        store32 block
        at_step 2
        jr      nz,.round
        call_at mix_subkey, block + 12
        ld      l,low(block + 4)
        jp      mix_subkey

; Undoes `steps`.
steps_back
        exx
        ld      b,c
        ld      a,c
        sub     4
        jr      nc,.inside
        ld      a,KEY_BYTES - 4
.inside ld      c,a
        ld      d,low(state(0))
        exx
.state  point_at KEY_BYTES
        ld      b,(hl)
        point_at c
        ld      a,b
        add     a,(hl)
        ex      af,af'
        point_at b
        read32
        ex      af,af'
        call    rotate_right
        point_at c
        call    subtract_word
        point_at KEY_BYTES
        call    subtract_word
        point_at b
        write32

        point_at KEY_BYTES
        read32
        rotate32 -3
        point_at c
        call    subtract_word
        point_at KEY_BYTES + STATE_BYTES
        cp      low(state(3) + KEY_BYTES)
        jr      z,.first_pass
        call    subtract_word
        call    write_subkey
        exx
        ld      a,d
        add     a,STATE_BYTES
        ld      d,a
        exx
        jp      .state
.first_pass
        call_at subtract_word, input
        call    write_subkey
        ld      bc,-Q32 & $FFFF
        ld      de,-Q32 >> 16 & $FFFF
        call_at add_word, input
        store32 input
        ret

subtract_word
        sub32
        ret

rotate_right
        neg
        endif

rotate  rotate_in_ram
        ret

xor_word
        xor32
        ret

add_word
        add32
        ret

        include "quadratic.inc"
