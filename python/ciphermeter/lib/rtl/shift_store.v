`ifndef SHIFT_STORE_V
`define SHIFT_STORE_V

// Collects COUNT words, one for each cycle in which shift_i is high. The oldest is the least significant.
module shift_store #(
    parameter BITS  = 32,
    parameter COUNT = 2
) (
    input                       clk_i,
    input                       shift_i,
    input      [      BITS-1:0] word_i,
    output reg [COUNT*BITS-1:0] words_o
);
  always @(posedge clk_i) if (shift_i) words_o <= {word_i, words_o[COUNT*BITS-1:BITS]};
endmodule

`endif
