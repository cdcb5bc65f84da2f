// A Yosys techmap rule: the carries of an adder as a ripple chain, the smallest structure.
(* techmap_celltype = "$lcu" *)
module _80_lcu_ripple #(
    parameter WIDTH = 2
) (
    input  [WIDTH-1:0] P,
    input  [WIDTH-1:0] G,
    input              CI,
    output [WIDTH-1:0] CO
);
  wire [WIDTH:0] carry = {CO, CI};

  assign CO = G | P & carry[WIDTH-1:0];
endmodule
