// The walk is as many words as the key has, of which the oldest four are the current subkey.
module cipher_key_step
`include "rtl/headers/key_step.vh"

  localparam WORDS = KEY_BITS / 32;

  // For each round: whether its first or its third new word starts a new length of the key, and the constant.
  function [16*16-1:0] plan(input integer words);
    integer r;
    reg [7:0] power;
    begin
      plan  = 0;
      power = 8'h01;
      for (r = 0; r < 16; r = r + 1)
        if (4 * r % words == 0 || (4 * r + 2) % words == 0) begin
          plan[16*r+:10] = {4 * r % words == 0, 4 * r % words != 0, power};
          power = power << 1 ^ 8'h1b & {8{power[7]}};
        end
    end
  endfunction

  localparam [16*16-1:0] PLAN = plan(WORDS);

  wire at_first, at_third;
  wire [7:0] constant;

  assign {at_first, at_third, constant} = PLAN[{round[3:0], 4'd0}+:10];

  rijndael_key_words #(WORDS, SBOX_STYLE, DIRECTION) move (
      .decrypt_i(decrypt), .at_first_i(at_first), .at_third_i(at_third),
      .constant_i(constant), .window_i(walk_i), .window_o(walk_o));

  assign subkey_o = walk_i[KEY_BITS-1-:128];
endmodule
