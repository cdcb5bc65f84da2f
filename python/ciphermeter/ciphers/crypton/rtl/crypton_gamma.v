// The chequerboard of S-boxes, of type 0 or 1. TYPE = 2 takes the type from type_i.
module crypton_gamma #(
    parameter TYPE = 2
) (
    input          type_i,
    input  [127:0] x_i,
    output [127:0] y_o
);
  genvar n;
  for (n = 0; n < 16; n = n + 1) begin : box
    localparam SQUARE = (n / 4 + n) % 2;
    crypton_sbox #(TYPE == 2 ? 2 : TYPE ^ SQUARE) sbox (
        .which_i(type_i ^ SQUARE[0]), .x_i(x_i[8*n+:8]), .y_o(y_o[8*n+:8]));
  end
endmodule
