; DFC's constants, which are the fraction of e in words of 32 bits.

ROUNDS  equ     8

RT      array   $B7E15162, $8AED2A6A, $BF715880, $9CF4F3C7, $62E7160F, $38B4DA56, $A784D904, $5190CFEF,
                $324E7738, $926CFBE5, $F4BF8D8D, $8C31D763, $DA06C80A, $BB1185EB, $4F7C7B57, $57F59584,
                $90CFD47D, $7C19BB42, $158D9554, $F7B46BCE, $D55C4D79, $FD5F24D6, $613C31C3, $839A2DDF,
                $8A9A276B, $CFBFA1C8, $77C56284, $DAB79CD4, $C2B3293D, $20E9E5EA, $F02AC60A, $CC93ED87,
                $4422A52E, $CB238FEE, $E5AB6ADD, $835FD1A0, $753D0A8F, $78E537D2, $B95BB79D, $8DCAEC64,
                $2C1E9F23, $B829B5C2, $780BF387, $37DF8BB3, $00D01334, $A0D0BD86, $45CBFA73, $A6160FFE,
                $393C48CB, $BBCA060F, $0FF8EC6D, $31BEB5CC, $EED7F2F0, $BB088017, $163BC60D, $F45A0ECB,
                $1BCD289B, $06CBBFEA, $21AD08E1, $847F3F73, $78D56CED, $94640D6E, $F0D3D37B, $E67008E1

KD_HIGH equ     $86D1BF27
KD_LOW  equ     $5B9B241D
KC      equ     $EB64749A

; Word n (0 to 3) of KA || KB for round j (0 to 3) of the key schedule's ladders.
ladder_constant function j, n = j == 0 ? 0 : RT[6 * (n >> 1) + 2 * (j - 1) + (n & 1)]

; Where in RT the words of KS start, which follow a short key.
FIRST_PADDING_WORD equ 12
