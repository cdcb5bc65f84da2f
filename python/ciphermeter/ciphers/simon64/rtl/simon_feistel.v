// y ^ f(x) ^ subkey
module simon_feistel #(
    parameter BITS = 32
) (
    input  [BITS-1:0] x_i,
    input  [BITS-1:0] y_i,
    input  [BITS-1:0] subkey_i,
    output [BITS-1:0] y_o
);
  assign y_o = ((y_i ^ subkey_i) ^ `ROL(BITS, x_i, 2)) ^ (`ROL(BITS, x_i, 1) & `ROL(BITS, x_i, 8));
endmodule
