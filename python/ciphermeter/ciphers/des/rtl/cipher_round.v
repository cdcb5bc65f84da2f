// Both directions are the same round. Between two stages of Triple DES the halves are not exchanged.
module cipher_round
`include "rtl/headers/round.vh"

  wire [31:0] left = state_i[63:32], right = state_i[31:0];
  wire [31:0] mixed;
  wire between_stages = `ROUNDS > 16 && (position == 15 || position == 31);

  des_feistel feistel (.left_i(left), .right_i(right), .subkey_i(subkey_i), .y_o(mixed));

  assign state_o = between_stages ? {mixed, right} : {right, mixed};
endmodule
