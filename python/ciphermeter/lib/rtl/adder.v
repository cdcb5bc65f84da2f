`ifndef ADDER_V
`define ADDER_V

// a + b. Decrypting takes the addition back: a - b.
(* component = "adder" *)
module adder #(
    parameter BITS      = 32,
    parameter DIRECTION = `ENCRYPT
) (
    input             decrypt_i,
    input  [BITS-1:0] a_i,
    input  [BITS-1:0] b_i,
    output [BITS-1:0] y_o
);
  if (DIRECTION == `BOTH) begin : either
    assign y_o = a_i + (b_i ^ {BITS{decrypt_i}}) + {{BITS - 1{1'b0}}, decrypt_i};
  end else begin : one_way
    wire unused = decrypt_i;
    assign y_o = DIRECTION == `DECRYPT ? a_i - b_i : a_i + b_i;
  end
endmodule

`endif
