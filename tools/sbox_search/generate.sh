#!/bin/sh
# Rewrites the headers that hold the built-in ciphers' S-box circuits.
#
#   generate.sh portable    two minutes
#   generate.sh simd        six minutes with AVX-512
set -eu
here=$(dirname "$0")
ciphers=$here/../../python/ciphermeter/ciphers
steps=3000000
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
search() { "$work/search" "$1" "$2" $steps ${3:+"$3" "$4"}; }

serpent_boxes="38f1a65bed42709c fc27905a1be86d34 86793cafd1e40b52 0fb8c963d124a75e
    1f83c0b6254a9e7d f52b4a9c03e8d671 72c5846be91fd3a0 1df0e82b74ca9356"
# In the order of the six input bits, not row by row.
des_boxes="e04fd7142ef2bd813aa66ccb599503784f1ce882d46921b7f5cb937e3aa0560d
    f31d84e76fb2384e9c7021dac6095ba50de87ab1a34fd4125b86c76c90352ef9
    ad0790e96334f65a12d8c57ebc4b2f81d16a4d9086f93807b41f2ec35ba5e27c
    7dd8eb35066f90a31427825cb1ca4ef9a36f9006cab17dd8f91435eb5c27824e
    2ecb421c74a7bd6185503ffad309e8964b281cb7a1de728df69fc0596a3405e3
    ca1fa4f2972c698506d13d4ee07b53b894e3f25c2985cf3a7b0e41a716d0b86d
    4db02be7f40981da3ec3957c52af6816164bbdd8c1347ae7a9f5608f0e52932c
    d12f8d486af3b714ac9536eb500ec97272b14e1794cae82d0f6ca9d0f335568b"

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
        for box in $serpent_boxes; do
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

# vector_header FOLDER TITLE GATES STEPS NAME=BOX...: writes FOLDER/simd/GATES_sboxes.h.
vector_header() {
    file=$ciphers/$1/simd/$3_sboxes.h gates=$3 effort=$4
    echo "/* $2 as circuits of $gates gates, found by tools/sbox_search. Index 0 is the lowest bit. */" >"$work/h"
    shift 4
    for each; do "$work/search" "${each%=*}" "$gates" "${each#*=}" "$effort" >>"$work/h"; done
    mv "$work/h" "$file"
}

# numbered PREFIX FIRST MARK BOX...
numbered() {
    prefix=$1 n=$2 mark=$3
    shift 3
    for box; do echo "$prefix$n=$mark$box" && n=$((n + 1)); done
}

case ${1:-} in
portable)
    cc -std=c99 -O2 -o "$work/search" "$here/search.c" -lm
    serpent | header serpent "Serpent's S-boxes"
    single c56b90ad3ef84712 | header present "PRESENT's S-box and its inverse"
    single 1a4c6f392db7508e | header gift128 "GIFT's S-box and its inverse"
    ;;
simd)
    cc -std=c99 -O3 -march=native -o "$work/search" "$here/vector_search.c" -lm
    vector_header serpent "Serpent's S-boxes" ternary 600000 \
        $(numbered sbox_ 0 "" $serpent_boxes) $(numbered inverse_ 0 "~" $serpent_boxes)
    vector_header des "DES's S-boxes" ternary 1800000 $(numbered sbox_ 1 "" $des_boxes)
    vector_header des "DES's S-boxes" plain 4500000 $(numbered sbox_ 1 "" $des_boxes)
    ;;
*)
    echo "usage: generate.sh portable|simd" >&2
    exit 2
    ;;
esac
