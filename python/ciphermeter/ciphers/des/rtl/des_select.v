// One of the standard's selection tables. It lists, from the left, which input bit each output bit is,
// counting from 1 at the left.
(* inline *)
module des_select #(
    parameter                  IN_BITS  = 1,
    parameter                  OUT_BITS = 1,
    parameter [7*OUT_BITS-1:0] TABLE    = 7'd1
) (
    input  [ IN_BITS-1:0] x_i,
    output [OUT_BITS-1:0] y_o
);
  wire unused = ^x_i;  // the key's tables leave some bits out

  genvar n;
  for (n = 0; n < OUT_BITS; n = n + 1) begin : wire_up
    assign y_o[n] = x_i[IN_BITS-{25'd0, TABLE[7*n+:7]}];
  end
endmodule
