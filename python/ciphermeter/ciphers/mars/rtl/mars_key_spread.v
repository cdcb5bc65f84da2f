// The linear step that opens each pass, for word i of the ring.
(* component = "linear" *)
module mars_key_spread (
    input  [ 1:0] pass_i,
    input  [ 3:0] index_i,
    input  [31:0] word_i,
    input  [31:0] seven_back_i,
    input  [31:0] two_back_i,
    output [31:0] word_o
);
  wire [31:0] others = seven_back_i ^ two_back_i;

  assign word_o = word_i ^ `ROL(32, others, 3) ^ {26'd0, index_i, pass_i};
endmodule
