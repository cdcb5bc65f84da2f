#!/bin/sh
# Rewrites the headers that hold the built-in ciphers' S-box circuits. It takes about two minutes.
set -eu
here=$(dirname "$0")
ciphers=$here/../../python/ciphermeter/ciphers
steps=3000000
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cc -std=c99 -O2 -o "$work/search" "$here/search.c" -lm
search() { "$work/search" "$1" "$2" $steps ${3:+"$3" "$4"}; }

# header FOLDER TITLE: standard input becomes the body of FOLDER/c/sboxes.h.
header() {
    {
        echo "/* $2 as circuits, found by tools/sbox_search."
        echo " * Each macro maps four variables of type \`word\` in place; x0 holds the least significant bits. */"
        cat
    } >"$work/$1.h"
    mkdir -p "$ciphers/$1/c"
    mv "$work/$1.h" "$ciphers/$1/c/sboxes.h"
}

# Serpent's linear map has words 1 and 3 ready well before 0 and 2, and needs 0 and 2 first. The circuits for one
# block on a wide CPU are fitted to that, and to the timing of its inverse.
serpent() {
    printf '\n/* SBOX_n and INVERSE_n have the fewest gates found. The QUICK_ ones spend more to shorten a round. */\n'
    for family in "" QUICK_; do
        n=0
        for box in 38f1a65bed42709c fc27905a1be86d34 86793cafd1e40b52 0fb8c963d124a75e \
            1f83c0b6254a9e7d f52b4a9c03e8d671 72c5846be91fd3a0 1df0e82b74ca9356; do
            search ${family}SBOX_$n $box ${family:+3030 1010}
            search ${family}INVERSE_$n "~$box" ${family:+0111 0100}
            n=$((n + 1))
        done
    done
}

single() {
    search SBOX "$1"
    search INVERSE "~$1"
}

serpent | header serpent "Serpent's S-boxes"
single c56b90ad3ef84712 | header present "PRESENT's S-box and its inverse"
single 1a4c6f392db7508e | header gift128 "GIFT's S-box and its inverse"
