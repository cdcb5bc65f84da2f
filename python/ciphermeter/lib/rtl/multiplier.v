`ifndef MULTIPLIER_V
`define MULTIPLIER_V

// The low word of a product whose second factor is odd. That factor's lowest bit is taken as 1.
(* component = "multiplier" *)
module multiplier (
    input  [31:0] a_i,
    input  [31:0] odd_i,
    output [31:0] y_o
);
  assign y_o = a_i * (odd_i | 32'd1);
endmodule

`endif
