`ifndef BY_DIRECTION_V
`define BY_DIRECTION_V

// One of two values: a multiplexer where both directions are served, and otherwise wires.
module by_direction #(
    parameter BITS      = 32,
    parameter DIRECTION = `BOTH
) (
    input             decrypt_i,
    input  [BITS-1:0] forward_i,
    input  [BITS-1:0] backward_i,
    output [BITS-1:0] y_o
);
  assign y_o = (DIRECTION == `BOTH ? decrypt_i : DIRECTION == `DECRYPT) ? backward_i : forward_i;
endmodule

`endif
