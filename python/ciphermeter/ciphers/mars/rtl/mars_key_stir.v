// The stirring step, for one word of the ring.
module mars_key_stir (
    input  [31:0] word_i,
    input  [ 8:0] one_back_i,
    output [31:0] word_o
);
  wire [31:0] looked_up, sum;

  mars_sbox #(9) look_up (.x_i(one_back_i), .y_o(looked_up));
  adder add (.decrypt_i(1'b0), .a_i(word_i), .b_i(looked_up), .y_o(sum));

  assign word_o = `ROL(32, sum, 9);
endmodule
