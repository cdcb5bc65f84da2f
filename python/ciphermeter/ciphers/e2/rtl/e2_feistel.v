// One of the twelve rounds proper, which are the same in both directions.
module e2_feistel (
    input  [127:0] subkey_i,
    input  [127:0] state_i,
    output [127:0] state_o
);
  wire [63:0] left = state_i[127:64], right = state_i[63:0];
  wire [63:0] first, mixed, second;

  e2_sboxes first_layer (.x_i(right ^ subkey_i[127:64]), .y_o(first));
  e2_linear mix (.x_i(first), .y_o(mixed));
  e2_sboxes second_layer (.x_i(mixed ^ subkey_i[63:0]), .y_o(second));

  assign state_o = {right, left ^ `ROL(64, second, 8)};
endmodule
