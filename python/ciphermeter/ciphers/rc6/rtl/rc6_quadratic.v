// x (2x + 1). In a square each product of two different bits occurs twice, so it is added once, one place
// further up. That leaves under half the partial products of a general multiplier.
(* component = "multiplier" *)
module rc6_quadratic (
    input  [31:0] x_i,
    output [31:0] y_o
);
  function [31:0] quadratic(input [31:0] x);
    integer n;
    reg [31:0] squares;
    begin
      quadratic = x;
      squares = 0;
      for (n = 0; n < 16; n = n + 1) squares[2*n+1] = x[n];
      for (n = 0; n < 15; n = n + 1) quadratic = quadratic + ((x & {32{x[n]}}) >> n + 1 << 2 * n + 3);
      quadratic = quadratic + squares;
    end
  endfunction

  assign y_o = quadratic(x_i);
endmodule
