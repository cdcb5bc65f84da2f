// The parameters that tell a round, or a step of the key schedule, what its place in the circuit fixes.
#(
    parameter       KEY_BITS   = 128,
    parameter       SBOX_STYLE = 0,      // which of the cipher's S-box circuits, if it has several
    parameter       DIRECTION  = `BOTH,
    parameter       POSITION   = 0,      // how many rounds come before it, in either direction
    parameter [6:0] KNOWN      = 0       // the bits of the round's number that follow from POSITION
)
