// The linear transformation, or its inverse. An output bit is the sum of up to seven input bits. The steps of
// the definition would take four levels of gates for that, so the sums are regrouped to take three.
(* component = "linear" *)
module serpent_linear #(
    parameter INVERSE = 0
) (
    input      [127:0] x_i,
    output reg [127:0] y_o
);
  function [31:0] rol(input [31:0] word, input integer count);
    rol = word << count | word >> 32 - count;
  endfunction

  reg [31:0] x0, x1, x2, x3, a, c, into_1, into_3;

  always @* begin
    {x3, x2, x1, x0} = x_i;
    if (INVERSE) begin
      a = rol(x0, 27) ^ x1 ^ x3;
      c = rol(x2, 10) ^ x3 ^ x1 << 7;
      into_1 = (rol(x0, 27) ^ x1) ^ (rol(x2, 10) ^ x1 << 7);  // a ^ c, in which x3 cancels
      into_3 = (rol(x2, 10) ^ x3) ^ (x1 << 7 ^ rol(x3, 25));
      y_o = {into_3 ^ a << 3, rol(c, 29), into_1 ^ rol(x1, 31), rol(a, 19)};
    end else begin
      a = rol(x0, 13);
      c = rol(x2, 3);
      into_1 = rol(a ^ c, 1);
      into_3 = rol(c ^ a << 3, 7);
      x1 = rol(x1, 1);
      x3 = rol(x3, 7);
      y_o = {
        x3 ^ into_3,
        rol(((c ^ x3) ^ into_3) ^ (x1 ^ into_1) << 7, 22),
        x1 ^ into_1,
        rol(((a ^ x3) ^ into_3) ^ (x1 ^ into_1), 5)
      };
    end
  end
endmodule
