#!/bin/sh
# Rewrites Serpent's S-box macros for the 68HC05. It takes about three minutes.
set -eu
here=$(dirname "$0")
folder=$here/../../python/ciphermeter/ciphers/serpent/hc05
steps=300000
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cc -std=c99 -O3 -o "$work/search" "$here/search.c" -lm

# family FILE MACRO PREFIX MODE FORMULA
family() {
    {
        echo "; $5, on one byte of each of four words. The programs were found by tools/accumulator_search."
        echo "; Word 0 holds the least significant bits. No y may be an x. They clobber A, C and the bytes from \`gate\` on."
        n=0
        for box in 38f1a65bed42709c fc27905a1be86d34 86793cafd1e40b52 0fb8c963d124a75e \
            1f83c0b6254a9e7d f52b4a9c03e8d671 72c5846be91fd3a0 1df0e82b74ca9356; do
            "$work/search" "$2$n" "$3$box" $steps ${4:+"$4"}
            n=$((n + 1))
        done
    } >"$work/$1"
    mv "$work/$1" "$folder/$1"
}

family sboxes.inc sbox "" "" "y = S(x)"
family inverse-sboxes.inc inverse_sbox "~" "" "y = the inverse of S(x)"
family key-sboxes.inc key_sbox "" mix "y = S(x) XOR m"
