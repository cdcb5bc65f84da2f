// The header of cipher_key_entry, which turns the key into the walk's first state.
#(
    parameter KEY_BITS = 128
) (
    input  [  KEY_BITS-1:0] key_i,
    output [`WALK_BITS-1:0] walk_o
);
