; What the two compact versions share. They have no room for a table of subkeys.
;
; The schedule goes three times round that table, and each pass needs from the one before only the subkey at the same
; place. So the passes can run side by side, each on a state of its own: the last subkey and the key words. A pass
; starts where the one before ends, so three sweeps are needed. In sweep n, states n - 1 to 0 run passes 1 to n, and
; state 0 gives the subkeys in the last sweep. A step can be undone, so decryption then sweeps backwards.

        include "../constants.inc"

KEY_BYTES       equ     KEY_BITS / 8
STATE_BYTES     equ     KEY_BYTES + 4

; The input of the first pass at step i. Its low byte differs from step to step, and so counts them.
plain_subkey    function i = P32 + i * Q32 & $FFFFFFFF
