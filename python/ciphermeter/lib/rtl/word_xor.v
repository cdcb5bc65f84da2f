`ifndef WORD_XOR_V
`define WORD_XOR_V

// A module of its own, so that it is mapped once and not in every round.
module word_xor #(
    parameter BITS = 32
) (
    input  [BITS-1:0] a_i,
    input  [BITS-1:0] b_i,
    output [BITS-1:0] y_o
);
  assign y_o = a_i ^ b_i;
endmodule

`endif
