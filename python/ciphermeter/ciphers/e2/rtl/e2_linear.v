// The mixing layer P, in sixteen XORs of bytes.
(* component = "linear" *)
module e2_linear (
    input      [63:0] x_i,
    output reg [63:0] y_o
);
  reg [31:0] a, b;

  always @* begin
    {a, b} = x_i;
    b = b ^ a;
    a = a ^ `ROL(32, b, 16);
    b = b ^ `ROL(32, a, 24);
    y_o = {a ^ b, b};
  end
endmodule
