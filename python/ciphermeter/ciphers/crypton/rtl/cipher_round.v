// The key, gamma, pi and tau. Their type alternates, starting from 0 in either direction.
module cipher_round
`include "rtl/headers/round.vh"

  localparam TYPE = KNOWN[0] ? POSITION % 2 : 2;

  wire [127:0] mixed_key, key, keyed, substituted, mixed;

  crypton_phi #(TYPE == 2 ? 2 : 1 - TYPE) phi (.type_i(!position[0]), .x_i(subkey_i), .y_o(mixed_key));
  by_direction #(128, DIRECTION) choose_key (
      .decrypt_i(decrypt), .forward_i(subkey_i), .backward_i(mixed_key), .y_o(key));
  word_xor #(128) add_key (.a_i(state_i), .b_i(key), .y_o(keyed));
  crypton_gamma #(TYPE) gamma (.type_i(position[0]), .x_i(keyed), .y_o(substituted));
  crypton_pi #(TYPE) pi (.type_i(position[0]), .x_i(substituted), .y_o(mixed));
  crypton_tau tau (.x_i(mixed), .y_o(state_o));
endmodule
