// Eight rounds of forward mixing, sixteen keyed ones and eight of backward mixing.
module cipher_round
`include "rtl/headers/round.vh"

  localparam FIXED = KNOWN[4:3] == 3;
  localparam KEYED = POSITION >= 8 && POSITION < 24;

  wire [127:0] mixed, keyed;

  if (!FIXED || !KEYED) begin : mixing
    mars_mixing #(FIXED ? POSITION / 24 : 2) mix (
        .backward_i(position[4]), .number_i(position[1:0]), .state_i(state_i), .state_o(mixed));
  end else begin : no_mixing
    assign mixed = 0;
  end

  if (!FIXED || KEYED) begin : core
    mars_keyed_round #(DIRECTION) transform (
        .decrypt_i(decrypt), .later_i(position[4]), .subkey_i(subkey_i), .state_i(state_i), .state_o(keyed));
  end else begin : no_core
    assign keyed = 0;
  end

  assign state_o = position[4] != position[3] ? keyed : mixed;
endmodule
