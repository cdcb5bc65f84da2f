// The linear transformation, or its inverse.
(* component = "linear" *)
module serpent_linear #(
    parameter INVERSE = 0
) (
    input      [127:0] x_i,
    output reg [127:0] y_o
);
  reg [31:0] x0, x1, x2, x3;

  always @* begin
    {x3, x2, x1, x0} = x_i;
    if (INVERSE) begin
      x2 = `ROR(32, x2, 22) ^ x3 ^ x1 << 7;
      x0 = `ROR(32, x0, 5) ^ x1 ^ x3;
      x3 = `ROR(32, x3, 7) ^ x2 ^ x0 << 3;
      x1 = `ROR(32, x1, 1) ^ x0 ^ x2;
      x2 = `ROR(32, x2, 3);
      x0 = `ROR(32, x0, 13);
    end else begin
      x0 = `ROL(32, x0, 13);
      x2 = `ROL(32, x2, 3);
      x1 = x1 ^ x0 ^ x2;
      x3 = x3 ^ x2 ^ x0 << 3;
      x1 = `ROL(32, x1, 1);
      x3 = `ROL(32, x3, 7);
      x0 = x0 ^ x1 ^ x3;
      x2 = x2 ^ x3 ^ x1 << 7;
      x0 = `ROL(32, x0, 5);
      x2 = `ROL(32, x2, 22);
    end
    y_o = {x3, x2, x1, x0};
  end
endmodule
