; Steps of the key schedule, forwards and back, on the latest KEY_WORDS words in `running_key`. All clobber A and X.

key_byte        function word, row = running_key + 4 * (word % KEY_WORDS) + (row & 3)

; The byte whose substitute goes into `row` of the run that starts at word `first`. Only the first run rotates it.
feeding_byte    function first, row = key_byte(first + KEY_WORDS - 1, row + (first == 0))

; One step forwards, a row at a time, so that each new byte is still in A when the next needs it.
step_key macro
        for     first, 0, KEY_WORDS - 1, RUN_WORDS
        ldx     feeding_byte(first, 0)
        for     row, 4, 1, -1
        lda     sbox,x
        if      row > 1
        ldx     feeding_byte(first, row - 1)    ; before this row overwrites it
        endif
        if      first == 0 && row == 4
        eor     rcon
        endif
        for     word, first, first + RUN_WORDS - 1
        eor     key_byte(word, row)
        sta     key_byte(word, row)
        endfor
        endfor
        endfor
        endm

; The part of a step that changes the first word of a run. It is its own inverse.
substitute_word macro first
        for     row, 0, 3
        ldx     feeding_byte(first, row)
        lda     sbox,x
        if      first == 0 && row == 0
        eor     rcon
        endif
        eor     key_byte(first, row)
        sta     key_byte(first, row)
        endfor
        endm

; The rest of the step: adds to each further word of the run the one before it.
chain_run macro first
        ldx     #key_byte(first, 0)
.row    lda     ,x
        for     word, 1, RUN_WORDS - 1
        eor     4 * word,x
        sta     4 * word,x
        endfor
        incx
        cpx     #key_byte(first, 0) + 4
        bne     .row
        endm

; One step back. The source supplies substitute_word as the routines substitute_word_0 and, if need be, _4.
step_key_back macro
        for     first, KEY_WORDS - RUN_WORDS, 0, -RUN_WORDS
        ldx     #3
.row    for     word, first + RUN_WORDS - 1, first + 1, -1
        lda     key_byte(word - 1, 0),x
        eor     key_byte(word, 0),x
        sta     key_byte(word, 0),x
        endfor
        decx
        bpl     .row
        call    substitute_word_\first
        endfor
        endm

; A = twice `rcon`, which is public.
double_rcon macro
        lda     rcon
        lsla
        bcc     .done
        lda     #$1B
.done
        endm

; Takes `rcon` a step back. Sets Z if there was none left.
halve_rcon macro
        lda     rcon
        cmp     #$1B
        bne     .halve
        clra
.halve  cmp     #1                              ; C if it has just been cleared, which makes $80
        rora
        sta     rcon
        endm
