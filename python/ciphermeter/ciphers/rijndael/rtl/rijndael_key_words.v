// Moves a window of WORDS key words on by four, or takes that move back. The oldest is the most significant.
// The first or the third new word may start a new length of the key, and then takes the S-boxes and the
// constant.
module rijndael_key_words #(
    parameter WORDS      = 4,
    parameter SBOX_STYLE = 0,
    parameter DIRECTION  = `BOTH
) (
    input                 decrypt_i,
    input                 at_first_i,
    input                 at_third_i,
    input  [         7:0] constant_i,
    input  [32*WORDS-1:0] window_i,
    output [32*WORDS-1:0] window_o
);
  wire decrypt = DIRECTION == `BOTH ? decrypt_i : DIRECTION == `DECRYPT;
  wire at_first = WORDS != 6 || at_first_i;
  wire at_third = WORDS == 6 && at_third_i;
  wire turn = WORDS != 8 || at_first_i;  // the longest key has a substitution halfway too, with no turn

  // Going forward, new word n is old word n plus what precedes the new word. Going back, the same sum gives
  // the old word from the new.
  wire [31:0] w0, w1, w2, w3, before_new, chosen, substituted;
  wire [31:0] newest = window_i[31:0];

  assign {w0, w1, w2, w3} = decrypt ? window_i[127:0] : window_i[32*WORDS-1-:128];

  wire [31:0] preceding = decrypt ? before_new : newest;
  wire [31:0] special = (turn ? `ROL(32, substituted, 8) : substituted) ^ {constant_i, 24'd0};
  wire [31:0] y0 = w0 ^ (at_first ? special : preceding);
  wire [31:0] y1 = w1 ^ (decrypt ? w0 : y0);
  wire [31:0] y2 = w2 ^ (at_third ? special : decrypt ? w1 : y1);
  wire [31:0] y3 = w3 ^ (decrypt ? w2 : y2);

  // The second new word is formed anew here, as taking y1 would close a loop through the S-boxes.
  assign chosen = !at_third ? preceding : decrypt ? w1 : w1 ^ w0 ^ newest;

  rijndael_sboxes #(SBOX_STYLE, `ENCRYPT, 4) sboxes (.decrypt_i(1'b0), .x_i(chosen), .y_o(substituted));

  if (WORDS == 4) begin : whole
    assign before_new = w3 ^ w2;
    assign window_o = {y0, y1, y2, y3};
  end else begin : part
    assign before_new = window_i[128+:32];
    assign window_o = decrypt ? {y0, y1, y2, y3, window_i[32*WORDS-1:128]}
                              : {window_i[32*WORDS-129:0], y0, y1, y2, y3};
  end
endmodule
