// The rounds are cut just after the S-boxes: the mix of the round before, the key, the row shift and the
// S-boxes. Decrypting then has the same order, and in both directions the first round has no mix.
module cipher_round
`include "rtl/headers/round.vh"

  // Row r moves left by r columns for each step.
  function [127:0] shifted(input [127:0] x, input integer steps);
    integer n;
    for (n = 0; n < 16; n = n + 1) shifted[127-8*n-:8] = x[127-8*((n+4*steps*(n%4))%16)-:8];
  endfunction

  wire [127:0] keyed, mixed, substituted;

  word_xor #(128) add_key (.a_i(state_i), .b_i(subkey_i), .y_o(keyed));

  genvar n;
  for (n = 0; n < 128; n = n + 32) begin : column
    if (KNOWN != 7'h7f) begin : any_round
      wire first = decrypt ? backward_round[3:0] == LAST[3:0] : forward_round[3:0] == 0;
      rijndael_compact_mix mix (
          .decrypt_i(decrypt), .skip_i(first), .column_i(state_i[n+:32]), .keyed_i(keyed[n+:32]),
          .y_o(mixed[n+:32]));
    end else if (POSITION == 0) begin : first_round
      assign mixed[n+:32] = keyed[n+:32];
    end else begin : later_round
      wire [31:0] forward, backward;
      rijndael_mix #(0) mix (.column_i(state_i[n+:32]), .key_i(subkey_i[n+:32]), .y_o(forward));
      rijndael_mix #(1) unmix (.column_i(keyed[n+:32]), .key_i(32'd0), .y_o(backward));
      by_direction #(32, DIRECTION) choose (
          .decrypt_i(decrypt), .forward_i(forward), .backward_i(backward), .y_o(mixed[n+:32]));
    end
  end

  rijndael_sboxes #(SBOX_STYLE, DIRECTION, 16) sboxes (.decrypt_i(decrypt), .x_i(mixed), .y_o(substituted));

  assign state_o = decrypt ? shifted(substituted, 3) : shifted(substituted, 1);
endmodule
