// The MDS matrix. Its entries 5B and EF are 1 + x^-2 and 1 + x^-1 + x^-2, so each row is the sum of all four
// bytes, plus a sum of some divided by x, plus a sum of three divided by x^2.
(* component = "linear" *)
module twofish_mds (
    input      [31:0] x_i,
    output reg [31:0] y_o
);
  localparam [7:0] OVER_X = 8'hb4, OVER_X2 = 8'h5a;

  // The divisions shift bits out at the bottom, which come back as 1/x and 1/x^2. Taking both divisions
  // in one step keeps the row shallow.
  function [7:0] row(input [7:0] sum, input [7:0] some, input [7:0] three);
    row = (sum ^ three >> 2) ^ (some >> 1 ^ OVER_X2 & {8{three[0]}} ^ OVER_X & {8{some[0] ^ three[1]}});
  endfunction

  reg [7:0] a, b, c, d, all;

  always @* begin
    {d, c, b, a} = x_i;
    all = (a ^ b) ^ (c ^ d);
    y_o = {
      row(all, a ^ c, a ^ (c ^ d)),
      row(all, a ^ d, (a ^ b) ^ d),
      row(all, b ^ c, (a ^ b) ^ c),
      row(all, b, b ^ (c ^ d))
    };
  end
endmodule
