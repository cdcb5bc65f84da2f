#!/bin/sh
# Rewrites Serpent's S-box macros for the CPU that is named: hc05 or z80. It takes a few minutes.
set -eu
here=$(dirname "$0")
cpu=${1:?usage: generate.sh hc05 | z80}
folder=$here/../../python/ciphermeter/ciphers/serpent/$cpu
steps=300000
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cc -std=c99 -O3 -o "$work/search" "$here/search.c" -lm

# family FILE MACRO PREFIX MODE FORMULA
family() {
    {
        echo "; $5, on one byte of each of four words. The programs were found by tools/accumulator_search."
        echo "$contract"
        n=0
        for box in 38f1a65bed42709c fc27905a1be86d34 86793cafd1e40b52 0fb8c963d124a75e \
            1f83c0b6254a9e7d f52b4a9c03e8d671 72c5846be91fd3a0 1df0e82b74ca9356; do
            "$work/search" "$2$n" "$3$box" $steps ${4:+"$4"}
            n=$((n + 1))
        done
    } >"$work/$1"
    mv "$work/$1" "$folder/$1"
}

if [ "$cpu" = hc05 ]; then
    contract='; Word 0 holds the least significant bits. No y may be an x. They clobber A, C and the bytes from `gate` on.'
    family sboxes.inc sbox "" "" "y = S(x)"
    family inverse-sboxes.inc inverse_sbox "~" "" "y = the inverse of S(x)"
    family key-sboxes.inc key_sbox "" mix "y = S(x) XOR m"
else
    registers='; x0 to x3 are B, D, C and E; all six registers are clobbered. `use n` is expanded with y[n] in A, and'
    contract="$registers must
; keep those registers. It may change A if n is 0 or 2."
    family sboxes.inc sbox "" z80:1010 "y = S(x)"
    contract="$registers must
; keep those registers. It may change A."
    family key-sboxes.inc key_sbox "" z80:1111 "y = S(x)"
    contract="$registers must
; keep those registers and A."
    family inverse-sboxes.inc inverse_sbox "~" z80:0000 "y = the inverse of S(x)"
fi
