; SHA-1's constants, one for each stage of 20 steps.

STAGE_STEPS     equ     20
STAGE_CONSTANTS array   $5A827999, $6ED9EBA1, $8F1BBCDC, $CA62C1D6
