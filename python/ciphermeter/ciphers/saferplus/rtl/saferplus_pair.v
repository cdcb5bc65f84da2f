// The pseudo-Hadamard transform of two bytes, or its inverse. Its two sums are formed side by side.
module saferplus_pair #(
    parameter DIRECTION = `ENCRYPT
) (
    input  [15:0] x_i,
    output [15:0] y_o
);
  wire [7:0] a = x_i[7:0], b = x_i[15:8];

  if (DIRECTION == `ENCRYPT) begin : forward
    adder #(7) first (.decrypt_i(1'b0), .a_i(a[6:0]), .b_i(b[7:1]), .y_o(y_o[7:1]));  // 2a + b
    adder #(8) second (.decrypt_i(1'b0), .a_i(a), .b_i(b), .y_o(y_o[15:8]));
    assign y_o[0] = b[0];
  end else begin : backward
    adder #(8, `DECRYPT) first (.decrypt_i(1'b1), .a_i(a), .b_i(b), .y_o(y_o[7:0]));
    adder #(8, `DECRYPT) second (.decrypt_i(1'b1), .a_i(b << 1), .b_i(a), .y_o(y_o[15:8]));
  end
endmodule
