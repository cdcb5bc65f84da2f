// The transposition.
(* inline *)
module crypton_tau (
    input      [127:0] x_i,
    output reg [127:0] y_o
);
  integer n;

  always @* for (n = 0; n < 16; n = n + 1) y_o[8*n+:8] = x_i[8*(4*(n%4)+n/4)+:8];
endmodule
