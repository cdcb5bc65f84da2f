// The MDS matrix. Its entries 5B and EF are 1 + x^-2 and 1 + x^-1 + x^-2, so each row is the sum of all four
// bytes, plus a sum of some divided by x, plus a sum of others divided by x twice.
(* component = "linear" *)
module twofish_mds (
    input      [31:0] x_i,
    output reg [31:0] y_o
);
  function [7:0] over_x(input [7:0] value);
    over_x = value >> 1 ^ 8'hb4 & {8{value[0]}};
  endfunction

  reg [7:0] a, b, c, d, sum;

  always @* begin
    {d, c, b, a} = x_i;
    sum = (a ^ b) ^ (c ^ d);
    y_o[7:0]   = (sum ^ over_x(b)) ^ over_x(over_x(b ^ (c ^ d)));
    y_o[15:8]  = (sum ^ over_x(b ^ c)) ^ over_x(over_x((a ^ b) ^ c));
    y_o[23:16] = (sum ^ over_x(a ^ d)) ^ over_x(over_x((a ^ b) ^ d));
    y_o[31:24] = (sum ^ over_x(a ^ c)) ^ over_x(over_x(a ^ (c ^ d)));
  end
endmodule
