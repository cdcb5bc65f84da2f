// One step of the schedule: the new values of a subkey and of a key word, from those of the step before.
module rc6_key_mix (
    input  [31:0] subkey_i,
    input  [31:0] word_i,
    input  [31:0] last_subkey_i,
    input  [31:0] last_word_i,
    output [31:0] subkey_o,
    output [31:0] word_o
);
  wire [31:0] subkey_sum, word_sum;
  wire [4:0] count;

  assign subkey_o = `ROL(32, subkey_sum, 3);

  adder3 add_subkey (.a_i(subkey_i), .b_i(last_subkey_i), .c_i(last_word_i), .y_o(subkey_sum));
  adder3 add_word (.a_i(word_i), .b_i(last_word_i), .c_i(subkey_o), .y_o(word_sum));
  adder #(5) add_count (.decrypt_i(1'b0), .a_i(subkey_o[4:0]), .b_i(last_word_i[4:0]), .y_o(count));
  rotator rotate (.x_i(word_sum), .count_i(count), .y_o(word_o));
endmodule
