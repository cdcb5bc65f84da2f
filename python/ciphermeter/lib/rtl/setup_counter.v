`ifndef SETUP_COUNTER_V
`define SETUP_COUNTER_V

// Counts the CYCLES cycles that follow a new key, from 0.
module setup_counter #(
    parameter CYCLES = 16,
    parameter BITS   = 7
) (
    input                 clk_i,
    input                 rst_i,
    input                 key_valid_i,
    output reg            busy_o,
    output reg [BITS-1:0] tick_o
);
  localparam integer LAST = CYCLES - 1;

  always @(posedge clk_i) begin
    busy_o <= !rst_i && (key_valid_i || busy_o && tick_o != LAST[BITS-1:0]);
    tick_o <= busy_o && !key_valid_i ? tick_o + 1'b1 : {BITS{1'b0}};
  end
endmodule

`endif
