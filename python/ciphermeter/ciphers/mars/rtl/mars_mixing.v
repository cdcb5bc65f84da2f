// A round of forward or backward mixing; with BACKWARD = 2, whichever backward_i says. One word of the state
// is fed into the source word in the rounds whose numbers end as the cases below show.
module mars_mixing #(
    parameter BACKWARD = 2
) (
    input          backward_i,
    input  [  1:0] number_i,
    input  [127:0] state_i,
    output [127:0] state_o
);
  wire backward = BACKWARD == 2 ? backward_i : BACKWARD == 1;
  wire [31:0] a, b, c, d, lessened, added, new_c, fed;

  assign {d, c, b, a} = state_i;

  adder #(32, `DECRYPT) take_word (
      .decrypt_i(1'b1), .a_i(a), .b_i(number_i[0] ? b : d), .y_o(lessened));

  // Backward mixing is forward mixing on a turned source word, with B and D exchanged and the tables' results
  // subtracted.
  wire [31:0] x = number_i[1] ? lessened : a;
  wire [31:0] source = backward ? `ROL(32, x, 24) : a;
  wire [31:0] first, second, third, fourth;

  mars_sbox #(8, 0) look_up_0 (.x_i(source[7:0]), .y_o(first));
  mars_sbox #(8, 1) look_up_1 (.x_i(source[15:8]), .y_o(second));
  mars_sbox #(8, 0) look_up_2 (.x_i(source[23:16]), .y_o(third));
  mars_sbox #(8, 1) look_up_3 (.x_i(source[31:24]), .y_o(fourth));

  adder #(32, BACKWARD) add_second (
      .decrypt_i(backward), .a_i(backward ? d : b ^ first), .b_i(second), .y_o(added));
  adder #(32, BACKWARD) add_third (.decrypt_i(backward), .a_i(c), .b_i(third), .y_o(new_c));

  wire [31:0] new_b = backward ? b ^ fourth : added;
  wire [31:0] new_d = backward ? added ^ first : d ^ fourth;

  adder feed_word (.decrypt_i(1'b0), .a_i(`ROR(32, a, 24)), .b_i(number_i[0] ? new_b : new_d), .y_o(fed));

  assign state_o = {backward ? source : number_i[1] ? `ROR(32, a, 24) : fed, new_d, new_c, new_b};
endmodule
