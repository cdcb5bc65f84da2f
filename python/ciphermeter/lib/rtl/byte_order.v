`ifndef BYTE_ORDER_V
`define BYTE_ORDER_V

// Reverses the bytes if REVERSE is set.
(* inline *)
module byte_order #(
    parameter BITS    = 128,
    parameter REVERSE = 1
) (
    input  [BITS-1:0] x_i,
    output [BITS-1:0] y_o
);
  function [BITS-1:0] reversed(input [BITS-1:0] x);
    integer n;
    for (n = 0; n < BITS; n = n + 8) reversed[n+:8] = x[BITS-8-n+:8];
  endfunction

  assign y_o = REVERSE ? reversed(x_i) : x_i;
endmodule

`endif
