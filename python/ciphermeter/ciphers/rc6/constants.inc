; RC6's constants.

ROUNDS          equ     20
SUBKEYS         equ     2 * ROUNDS + 4
P32             equ     $B7E15163
Q32             equ     $9E3779B9
