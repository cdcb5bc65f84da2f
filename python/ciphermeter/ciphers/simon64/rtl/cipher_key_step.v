// The walk is as many subkeys as the key has words, with the current one as the least significant.
module cipher_key_step
`include "rtl/headers/key_step.vh"

  localparam BITS = `WORD_BITS;
  localparam [61:0] PERIOD = `SEQUENCE;
  localparam [127:0] Z = {PERIOD[3:0], PERIOD, PERIOD};

  wire [BITS-1:0] oldest = walk_i[BITS-1:0], newest = walk_i[KEY_BITS-1-:BITS];
  wire [KEY_BITS-BITS-1:0] between = decrypt ? walk_i[KEY_BITS-BITS-1:0] : walk_i[KEY_BITS-1:BITS];
  wire [BITS-1:0] word;

  simon_key_word #(BITS) recurrence (
      .z_i(Z[round]), .end_i(decrypt ? newest : oldest), .last_but_one_i(between[KEY_BITS-BITS-1-:BITS]),
      .second_i(KEY_BITS == 4 * BITS ? between[BITS-1:0] : {BITS{1'b0}}), .other_end_o(word));

  assign walk_o = decrypt ? {between, word} : {word, between};
  assign subkey_o = decrypt ? word : oldest;
endmodule
