; Tables that fill a page, so that a look-up is `ld l,index` and one read of (HL).
; These chips have no cache, so a secret index leaks no time.

        ifndef  PAGES_INCLUDED
PAGES_INCLUDED equ 1

; Emits the low bytes of entry(0) to entry(count - 1), where `entry` is a function.
page_table macro entry, count=256
        assert  low($) == 0, "a page table must start a page"
        for     n, 0, count - 1
        db      entry(n) & $FF
        endfor
        endm

        endif
