// Subkeys 2n and 2n + 1, the first as the less significant. The compact q is fast enough here.
module twofish_subkeys #(
    parameter KEY_BITS = 128
) (
    input  [KEY_BITS-1:0] key_i,
    input  [         4:0] number_i,
    output [        63:0] pair_o
);
  wire [KEY_BITS/2-1:0] even_words, odd_words;
  wire [31:0] a, from_odd, second;
  wire [31:0] b = `ROL(32, from_odd, 8);

  genvar n;
  for (n = 0; n < KEY_BITS / 64; n = n + 1) begin : deal
    assign {odd_words[32*n+:32], even_words[32*n+:32]} = key_i[64*n+:64];
  end

  twofish_h #(KEY_BITS / 64, 1) even (.x_i({4{2'd0, number_i, 1'b0}}), .list_i(even_words), .y_o(a));
  twofish_h #(KEY_BITS / 64, 1) odd (.x_i({4{2'd0, number_i, 1'b1}}), .list_i(odd_words), .y_o(from_odd));
  adder add_once (.decrypt_i(1'b0), .a_i(a), .b_i(b), .y_o(pair_o[31:0]));
  adder add_twice (.decrypt_i(1'b0), .a_i(a), .b_i(b << 1), .y_o(second));

  assign pair_o[63:32] = `ROL(32, second, 9);
endmodule
