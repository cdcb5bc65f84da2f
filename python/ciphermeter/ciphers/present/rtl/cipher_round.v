// The key, the S-boxes and the permutation. Decrypting starts with the key too, so it takes that of the round after.
module cipher_round
`include "rtl/headers/round.vh"

  // Bit j of nibble i moves to bit i of quarter j, or back.
  function [63:0] moved(input [63:0] x, input back);
    integer n;
    for (n = 0; n < 64; n = n + 1) moved[n] = back ? x[16*(n%4)+n/4] : x[4*(n%16)+n/16];
  endfunction

  wire [63:0] keyed, into, substituted;

  word_xor #(64) add_key (.a_i(state_i), .b_i(subkey_i), .y_o(keyed));
  by_direction #(64, DIRECTION) way_in (
      .decrypt_i(decrypt), .forward_i(keyed), .backward_i(moved(keyed, 1'b1)), .y_o(into));
  sbox_layer #(4, `SBOX, 16, DIRECTION) sboxes (.decrypt_i(decrypt), .x_i(into), .y_o(substituted));
  by_direction #(64, DIRECTION) way_out (
      .decrypt_i(decrypt), .forward_i(moved(substituted, 1'b0)), .backward_i(substituted), .y_o(state_o));
endmodule
