// The key, the S-boxes and the linear transformation, which the last round leaves out. Decrypting starts with
// the key too, so it takes that of the round after.
module cipher_round
`include "rtl/headers/round.vh"

  wire [127:0] keyed, forward, backward;

  word_xor #(128) add_key (.a_i(state_i), .b_i(subkey_i), .y_o(keyed));

  if (DIRECTION != `DECRYPT) begin : encrypting
    wire [127:0] substituted, mixed;
    serpent_sboxes #(0, KNOWN[2:0], FORWARD_PLACE[2:0]) sboxes (
        .box_i(round_i[2:0]), .x_i(keyed), .y_o(substituted));
    serpent_linear #(0) mix (.x_i(substituted), .y_o(mixed));
    assign forward = forward_round[4:0] == 31 ? substituted : mixed;
  end else begin : not_encrypting
    assign forward = 0;
  end

  if (DIRECTION != `ENCRYPT) begin : decrypting
    wire [127:0] unmixed;
    serpent_linear #(1) unmix (.x_i(keyed), .y_o(unmixed));
    serpent_sboxes #(1, KNOWN[2:0], BACKWARD_PLACE[2:0]) sboxes (
        .box_i(round_i[2:0]), .x_i(backward_round[4:0] == 31 ? keyed : unmixed), .y_o(backward));
  end else begin : not_decrypting
    assign backward = 0;
  end

  by_direction #(128, DIRECTION) choose (
      .decrypt_i(decrypt), .forward_i(forward), .backward_i(backward), .y_o(state_o));
endmodule
