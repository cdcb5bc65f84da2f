// The inverse of the affine map with which the S-box ends, if enable_i is high.
module rijndael_unaffine (
    input        enable_i,
    input  [7:0] x_i,
    output [7:0] y_o
);
  assign y_o = enable_i ? `ROL(8, x_i, 1) ^ `ROL(8, x_i, 3) ^ `ROL(8, x_i, 6) ^ 8'h05 : x_i;
endmodule
