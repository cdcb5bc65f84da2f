// The key, the S-boxes and the permutation. Decrypting starts with the key too, so it takes that of the round
// after.
module cipher_round
`include "rtl/headers/round.vh"

  wire [63:0] keyed;

  word_xor #(64) add_key (.a_i(state_i), .b_i(subkey_i), .y_o(keyed));

  if (DIRECTION == `BOTH) begin : either
    wire [63:0] forward, backward;
    present_layers #(`ENCRYPT) onward (.x_i(keyed), .y_o(forward));
    present_layers #(`DECRYPT) back (.x_i(keyed), .y_o(backward));
    by_direction #(64) choose (
        .decrypt_i(decrypt), .forward_i(forward), .backward_i(backward), .y_o(state_o));
  end else begin : one_way
    present_layers #(DIRECTION) layers (.x_i(keyed), .y_o(state_o));
  end
endmodule
