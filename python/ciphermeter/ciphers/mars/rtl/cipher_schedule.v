// All 40 subkeys are stored. The mixing rounds take none.
(* schedule *)
module cipher_schedule
`include "rtl/headers/schedule.vh"

  localparam [31:0] KEY_WORDS = KEY_BITS / 32;
  localparam CORE_BITS = 64 * (ARCHITECTURE == `ITERATIVE ? 1 : 16);

  wire [15*32-1:0] ring = {{14 * 32 - KEY_BITS{1'b0}}, KEY_WORDS, key_i};
  wire [40*32-1:0] stored;
  wire [CORE_BITS-1:0] core_keys;

  if (ARCHITECTURE == `UNROLLED) begin : at_once
    mars_keys_at_once expand (.clk_i(clk_i), .key_valid_i(key_valid_i), .ring_i(ring), .subkeys_o(stored));
    assign busy_o = 1'b0;
  end else begin : in_turn
    mars_keys_in_turn expand (
        .clk_i(clk_i), .rst_i(rst_i), .key_valid_i(key_valid_i), .ring_i(ring),
        .busy_o(busy_o), .subkeys_o(stored));
  end

  subkey_reader #(64, 16, ARCHITECTURE) reader (
      .clk_i(clk_i), .next_i(next_round_i[3:0] - 4'd8), .subkeys_i(stored[4*32+:32*32]),
      .subkeys_o(core_keys));

  if (ARCHITECTURE == `ITERATIVE) begin : one
    assign subkeys_o = core_keys;
  end else begin : every
    assign subkeys_o = {{8{64'd0}}, core_keys, {8{64'd0}}};
  end

  assign outer_o = {stored[36*32+:128], stored[0+:128]};
  assign rehearse_o = 1'b0;
endmodule
