`ifndef LOOKUP_V
`define LOOKUP_V

// A table as logic. Entry 0 is the most significant, so that TABLE reads like the printed table.
(* component = "table" *)
module lookup #(
    parameter                           IN_BITS  = 4,
    parameter                           OUT_BITS = 4,
    parameter [(OUT_BITS<<IN_BITS)-1:0] TABLE    = 0
) (
    input  [ IN_BITS-1:0] x_i,
    output [OUT_BITS-1:0] y_o
);
  wire [IN_BITS-1:0] from_end = ~x_i;

  assign y_o = TABLE[from_end*OUT_BITS+:OUT_BITS];
endmodule

`endif
