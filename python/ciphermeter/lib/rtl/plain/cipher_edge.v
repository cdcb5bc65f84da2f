`include "rtl/word_xor.v"

// For a cipher that has nothing outside its rounds, except perhaps the XOR of one last subkey.
(* inline *)
module cipher_edge
`include "rtl/headers/edge.vh"

  if (EXIT && `SUBKEYS > `ROUNDS) begin : keyed
    word_xor #(`BLOCK_BITS) add_key (.a_i(state_i), .b_i(subkey_i), .y_o(state_o));
  end else begin : bare
    assign state_o = state_i;
  end
endmodule
