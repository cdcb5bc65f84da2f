// The new values of C and D. Decrypting exchanges the places of the two rotations by one bit.
module twofish_feistel #(
    parameter WORDS      = 2,
    parameter SBOX_STYLE = 0,
    parameter DIRECTION  = `BOTH
) (
    input                 decrypt_i,
    input  [32*WORDS-1:0] list_i,
    input  [        63:0] subkey_i,
    input  [       127:0] state_i,
    output [        63:0] y_o
);
  wire decrypt = DIRECTION == `BOTH ? decrypt_i : DIRECTION == `DECRYPT;
  wire [31:0] a, b, c, d, u, v, f, g;

  assign {d, c, b, a} = state_i;

  twofish_h #(WORDS, SBOX_STYLE) from_a (.x_i(a), .list_i(list_i), .y_o(u));
  twofish_h #(WORDS, SBOX_STYLE) from_b (.x_i(`ROL(32, b, 8)), .list_i(list_i), .y_o(v));
  adder3 make_f (.a_i(u), .b_i(v), .c_i(subkey_i[31:0]), .y_o(f));
  adder3 make_g (.a_i(u), .b_i(v << 1), .c_i(subkey_i[63:32]), .y_o(g));

  wire [31:0] new_c = f ^ (decrypt ? `ROL(32, c, 1) : c);
  wire [31:0] new_d = g ^ (decrypt ? d : `ROL(32, d, 1));

  assign y_o = decrypt ? {`ROR(32, new_d, 1), new_c} : {new_d, `ROR(32, new_c, 1)};
endmodule
