// Both directions are the same round.
module cipher_round
`include "rtl/headers/round.vh"

  wire [`WORD_BITS-1:0] x, y, new_x;

  assign {x, y} = state_i;

  simon_feistel #(`WORD_BITS) feistel (.x_i(x), .y_i(y), .subkey_i(subkey_i), .y_o(new_x));

  assign state_o = {new_x, x};
endmodule
