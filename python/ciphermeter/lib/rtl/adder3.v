`ifndef ADDER3_V
`define ADDER3_V

// a + b + c, with one carry chain.
(* component = "adder" *)
module adder3 #(
    parameter BITS = 32
) (
    input  [BITS-1:0] a_i,
    input  [BITS-1:0] b_i,
    input  [BITS-1:0] c_i,
    output [BITS-1:0] y_o
);
  assign y_o = a_i + b_i + c_i;
endmodule

`endif
