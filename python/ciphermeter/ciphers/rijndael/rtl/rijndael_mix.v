// Mixes a column and then adds key_i, or with INVERSE takes the mix back and ignores key_i. Built for speed.
//
// With s the sum of the column, row r of the mix is a[r] + s + 2 (a[r] + a[r+1]). The inverse mix has the
// further terms 8 s + 4 (a[r] + a[r+2]).
(* component = "linear" *)
module rijndael_mix #(
    parameter INVERSE = 0
) (
    input      [31:0] column_i,
    input      [31:0] key_i,
    output reg [31:0] y_o
);
  function [31:0] doubled(input [31:0] x);
    doubled = {`DOUBLED(x, 24), `DOUBLED(x, 16), `DOUBLED(x, 8), `DOUBLED(x, 0)};
  endfunction

  // Row r of `up` is a[r+1], and so on.
  reg [31:0] up, pairs, across, sum;

  always @* begin
    up = `ROL(32, column_i, 8);
    pairs = column_i ^ up;
    sum = {4{pairs[31:24] ^ pairs[15:8]}};
    across = {2{column_i[31:16] ^ column_i[15:0]}};
    y_o = ((INVERSE ? up : up ^ key_i) ^ `ROL(32, pairs, 16)) ^ doubled(pairs);
    if (INVERSE) y_o = y_o ^ (doubled(doubled(across)) ^ doubled(doubled(doubled(sum))));
  end
endmodule
