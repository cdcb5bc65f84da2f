// S0, a Feistel network on nibbles, or its inverse S1, which has the outer two steps exchanged.
// WHICH = 2 builds both, and takes the choice from which_i.
(* component = "table" *)
module crypton_sbox #(
    parameter WHICH = 2
) (
    input        which_i,
    input  [7:0] x_i,
    output [7:0] y_o
);
  localparam [63:0] P0 = 64'hf968_994c_626a_135f;
  localparam [63:0] P1 = 64'haf47_52e6_93c8_d1b0;
  localparam [63:0] P2 = 64'h0484_2f8d_11f7_2bef;

  function [7:0] substituted(input inverse, input [7:0] value);
    reg [3:0] high, low;
    begin
      {high, low} = value;
      high = high ^ (inverse ? P2[{~low, 2'd0}+:4] : P0[{~low, 2'd0}+:4]);
      low = low ^ P1[{~high, 2'd0}+:4];
      high = high ^ (inverse ? P0[{~low, 2'd0}+:4] : P2[{~low, 2'd0}+:4]);
      substituted = {high, low};
    end
  endfunction

  assign y_o = substituted(WHICH == 2 ? which_i : WHICH == 1, x_i);
endmodule
