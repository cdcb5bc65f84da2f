`ifndef HOLD_REGISTER_V
`define HOLD_REGISTER_V

// Takes its input while load_i is high.
module hold_register #(
    parameter BITS = 32
) (
    input                 clk_i,
    input                 load_i,
    input      [BITS-1:0] x_i,
    output reg [BITS-1:0] y_o
);
  always @(posedge clk_i) if (load_i) y_o <= x_i;
endmodule

`endif
