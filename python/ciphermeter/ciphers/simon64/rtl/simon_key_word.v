// The recurrence of the subkeys, which gives either end of a run of them from the other end and those
// between.
(* component = "linear" *)
module simon_key_word #(
    parameter BITS = 32
) (
    input             z_i,
    input  [BITS-1:0] end_i,
    input  [BITS-1:0] last_but_one_i,
    input  [BITS-1:0] second_i,        // 0 unless the key has four words
    output [BITS-1:0] other_end_o
);
  wire [BITS-1:0] t = `ROR(BITS, last_but_one_i, 3) ^ second_i;

  assign other_end_o = end_i ^ {{BITS - 2{1'b1}}, 1'b0, z_i} ^ t ^ `ROR(BITS, t, 1);
endmodule
