// The key, the S-boxes and the linear transformation, which the last round leaves out. Decrypting starts with
// the key too, so it takes that of the round after.
module cipher_round
`include "rtl/headers/round.vh"

  wire [127:0] keyed, unmixed, substituted, mixed;

  word_xor #(128) add_key (.a_i(state_i), .b_i(subkey_i), .y_o(keyed));
  serpent_linear #(1) unmix (.x_i(keyed), .y_o(unmixed));
  serpent_sboxes #(DIRECTION, KNOWN[2:0], FORWARD_PLACE[2:0], BACKWARD_PLACE[2:0]) sboxes (
      .decrypt_i(decrypt), .box_i(round[2:0]),
      .x_i(decrypt && backward_round[4:0] != 31 ? unmixed : keyed), .y_o(substituted));
  serpent_linear #(0) mix (.x_i(substituted), .y_o(mixed));

  assign state_o = !decrypt && forward_round[4:0] != 31 ? mixed : substituted;
endmodule
