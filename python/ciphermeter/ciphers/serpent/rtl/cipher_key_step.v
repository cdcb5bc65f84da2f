// Subkey n goes through S-box 3 - n. Decrypting round n takes subkey n + 1.
module cipher_key_step
`include "rtl/headers/key_step.vh"

  localparam [2:0] FORWARD_BOX = 3'd3 - FORWARD_PLACE[2:0], BACKWARD_BOX = 3'd2 - BACKWARD_PLACE[2:0];
  // The bits of the box's number on which the two directions agree.
  localparam [2:0] FIXED = DIRECTION == `BOTH ? KNOWN[2:0] & ~(FORWARD_BOX ^ BACKWARD_BOX) : KNOWN[2:0];

  wire [2:0] box = decrypt ? 3'd2 - backward_round[2:0] : 3'd3 - forward_round[2:0];
  wire [255:0] ahead, behind;

  serpent_sboxes #(0, FIXED, FORWARD_BOX & FIXED) sboxes (.box_i(box), .x_i(walk_i[255:128]), .y_o(subkey_o));
  serpent_prekeys #(0) advance (.number_i(forward_round[5:0] + 6'd1), .window_i(walk_i), .window_o(ahead));
  serpent_prekeys #(1) retreat (.number_i(backward_round[5:0] + 6'd1), .window_i(walk_i), .window_o(behind));

  assign walk_o = decrypt ? behind : ahead;
endmodule
