// The permutation q0 or q1, from its four tables of nibbles.
(* component = "table" *)
module twofish_compact_q #(
    parameter Q = 0
) (
    input  [7:0] x_i,
    output [7:0] y_o
);
  localparam [255:0] TABLES = Q == 0 ?
      256'h817d6f320b59eca4_ecb81235f4a6709d_ba5e6d90c8f32471_d7f4126e9b3085ca :
      256'h28bdf76e31940ac5_1e2b4c376da5f908_4c75169a0ed82b3f_b951c3de647f208a;

  function [7:0] crossed(input [3:0] high, input [3:0] low);
    crossed = {high ^ low, high ^ `ROR(4, low, 1) ^ {high[0], 3'd0}};
  endfunction

  wire [3:0] from_t0, from_t1;
  wire [7:0] first = crossed(x_i[7:4], x_i[3:0]), second = crossed(from_t0, from_t1);

  lookup #(4, 4, TABLES[255:192]) t0 (.x_i(first[7:4]), .y_o(from_t0));
  lookup #(4, 4, TABLES[191:128]) t1 (.x_i(first[3:0]), .y_o(from_t1));
  lookup #(4, 4, TABLES[127:64]) t2 (.x_i(second[7:4]), .y_o(y_o[3:0]));
  lookup #(4, 4, TABLES[63:0]) t3 (.x_i(second[3:0]), .y_o(y_o[7:4]));
endmodule
