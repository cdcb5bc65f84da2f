// The RS matrix, which makes a word of g's list from eight key bytes. It is the remainder of a division by
// the code's generator, z^4 + (x + 1/x) z^3 + x z^2 + (x + 1/x) z + 1.
(* component = "linear" *)
module twofish_rs (
    input      [63:0] x_i,
    output reg [31:0] y_o
);
  reg [63:0] rest;
  reg [7:0] top, doubled, both;
  integer n;

  always @* begin
    rest = x_i;
    for (n = 0; n < 8; n = n + 1) begin
      top = rest[63:56];
      doubled = top << 1 ^ 8'h4d & {8{top[7]}};
      both = doubled ^ top >> 1 ^ 8'ha6 & {8{top[0]}};
      rest = rest << 8 ^ {both, doubled, both, top, 32'd0};
    end
    y_o = rest[63:32];
  end
endmodule
