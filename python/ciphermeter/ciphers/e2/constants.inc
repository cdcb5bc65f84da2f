; E2's constants. A half is eight bytes, and is written here as a number with its first byte at the top.

ROUNDS  equ     12

; 97 x^127 + 225, with the power taken in Rijndael's field and the rest modulo 256.
SBOX    array   $E1, $42, $3E, $81, $4E, $17, $9E, $FD, $B4, $3F, $2C, $DA, $31, $1E, $E0, $41,
                $CC, $F3, $82, $7D, $7C, $12, $8E, $BB, $E4, $58, $15, $D5, $6F, $E9, $4C, $4B,
                $35, $7B, $5A, $9A, $90, $45, $BC, $F8, $79, $D6, $1B, $88, $02, $AB, $CF, $64,
                $09, $0C, $F0, $01, $A4, $B0, $F6, $93, $43, $63, $86, $DC, $11, $A5, $83, $8B,
                $C9, $D0, $19, $95, $6A, $A1, $5C, $24, $6E, $50, $21, $80, $2F, $E7, $53, $0F,
                $91, $22, $04, $ED, $A6, $48, $49, $67, $EC, $F7, $C0, $39, $CE, $F2, $2D, $BE,
                $5D, $1C, $E3, $87, $07, $0D, $7A, $F4, $FB, $32, $F5, $8C, $DB, $8F, $25, $96,
                $A8, $EA, $CD, $33, $65, $54, $06, $8D, $89, $0A, $5E, $D9, $16, $0E, $71, $6C,
                $0B, $FF, $60, $D2, $2E, $D3, $C8, $55, $C2, $23, $B7, $74, $E2, $9B, $DF, $77,
                $2B, $B9, $3C, $62, $13, $E5, $94, $34, $B1, $27, $84, $9F, $D7, $51, $00, $61,
                $AD, $85, $73, $03, $08, $40, $EF, $68, $FE, $97, $1F, $DE, $AF, $66, $E8, $B8,
                $AE, $BD, $B3, $EB, $C6, $6B, $47, $A9, $D8, $A7, $72, $EE, $1D, $7E, $AA, $B6,
                $75, $CB, $D4, $30, $69, $20, $7F, $37, $5B, $9D, $78, $A3, $F1, $76, $FA, $05,
                $3D, $3A, $44, $57, $3B, $CA, $C7, $8A, $18, $46, $9C, $BF, $BA, $38, $56, $1A,
                $92, $4D, $26, $29, $A2, $98, $10, $99, $70, $A0, $C5, $28, $C1, $6D, $14, $AC,
                $F9, $5F, $4F, $C4, $C3, $D1, $FC, $DD, $B2, $59, $E6, $B5, $36, $52, $4A, $2A

; Byte n of the schedule's starting half.
seed_byte       function n = $01 + $22 * n

; Byte n of a 256-bit key, where a shorter one lacks it (n is 16 to 31): the seed, put through the S-box three times
; for the third half and four times for the fourth.
substituted     function x, times = times == 0 ? x : substituted(SBOX[x], times - 1)
padding_byte    function n = substituted(seed_byte(n & 7), n / 8 + 1)

; The byte of its input that the shuffle BP puts at place n, and the same for its inverse.
shuffled        function n = 5 * n & 15
unshuffled      function n = 13 * n & 15
