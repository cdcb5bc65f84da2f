// The permutation q0 or q1, from its four tables of nibbles.
(* component = "table" *)
module twofish_q #(
    parameter Q = 0
) (
    input  [7:0] x_i,
    output [7:0] y_o
);
  localparam [255:0] TABLES = Q == 0 ?
      256'h817d6f320b59eca4_ecb81235f4a6709d_ba5e6d90c8f32471_d7f4126e9b3085ca :
      256'h28bdf76e31940ac5_1e2b4c376da5f908_4c75169a0ed82b3f_b951c3de647f208a;
  localparam [63:0] T0 = TABLES[255:192], T1 = TABLES[191:128], T2 = TABLES[127:64], T3 = TABLES[63:0];

  function [7:0] crossed(input [3:0] high, input [3:0] low);
    crossed = {high ^ low, high ^ `ROR(4, low, 1) ^ {high[0], 3'd0}};
  endfunction

  function [7:0] permuted(input [7:0] x);
    reg [3:0] high, low;
    begin
      {high, low} = crossed(x[7:4], x[3:0]);
      {high, low} = crossed(T0[{~high, 2'd0}+:4], T1[{~low, 2'd0}+:4]);
      permuted = {T3[{~low, 2'd0}+:4], T2[{~high, 2'd0}+:4]};
    end
  endfunction

  assign y_o = permuted(x_i);
endmodule
