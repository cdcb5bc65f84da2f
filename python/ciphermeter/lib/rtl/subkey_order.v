`ifndef SUBKEY_ORDER_V
`define SUBKEY_ORDER_V

`include "rtl/by_direction.v"

// The COUNT subkeys that a block needs once it has used up FIRST of them.
module subkey_order #(
    parameter DIRECTION = `BOTH,
    parameter BITS      = 32,
    parameter SUBKEYS   = 1,
    parameter FIRST     = 0,
    parameter COUNT     = 1
) (
    input                     decrypt_i,
    /* verilator lint_off UNUSED */  // the rest belong to other stages
    input  [SUBKEYS*BITS-1:0] subkeys_i,
    /* verilator lint_on UNUSED */
    output [  COUNT*BITS-1:0] subkeys_o
);
  genvar n;
  for (n = 0; n < COUNT; n = n + 1) begin : subkey
    by_direction #(BITS, DIRECTION) choice (
        .decrypt_i(decrypt_i), .forward_i(subkeys_i[(FIRST+n)*BITS+:BITS]),
        .backward_i(subkeys_i[(SUBKEYS-1-FIRST-n)*BITS+:BITS]), .y_o(subkeys_o[n*BITS+:BITS]));
  end
endmodule

`endif
