`include "rtl/byte_order.v"
`include "rtl/round_chain.v"
`include "rtl/stored_subkeys.v"
`include "rtl/subkey_order.v"

// All rounds in one cycle, between the subkey registers and one output register.
module unrolled_core #(
    parameter KEY_BITS   = 128,
    parameter SBOX_STYLE = 0
)
`include "rtl/headers/core.vh"

  localparam CHAINS = `SHARED_ROUNDS ? 1 : 2;

  wire [`SUBKEYS*`SUBKEY_BITS-1:0] subkeys;
  wire [`OUTER_BITS-1:0] outer;

  stored_subkeys #(KEY_BITS, SBOX_STYLE, `UNROLLED) keys (
      .clk_i(clk_i), .rst_i(rst_i), .key_i(key), .key_valid_i(key_valid_i),
      .ready_o(ready_o), .subkeys_o(subkeys), .outer_o(outer));

  genvar c;
  for (c = 0; c < CHAINS; c = c + 1) begin : chain
    localparam DIRECTION = `SHARED_ROUNDS ? `BOTH : c;

    wire [`SUBKEYS*`SUBKEY_BITS-1:0] ordered;
    wire [`BLOCK_BITS-1:0] first, last, result;

    subkey_order #(DIRECTION, `SUBKEY_BITS, `SUBKEYS, 0, `SUBKEYS) order (
        .decrypt_i(decrypt_i), .subkeys_i(subkeys), .subkeys_o(ordered));
    cipher_edge #(KEY_BITS, DIRECTION, 0) way_in (
        .decrypt_i(decrypt_i), .subkey_i({`SUBKEY_BITS{1'b0}}), .outer_i(outer),
        .state_i(block), .state_o(first));
    round_chain #(KEY_BITS, SBOX_STYLE, DIRECTION, 0, 7'h7f, `ROUNDS) rounds (
        .decrypt_i(decrypt_i), .round_i(7'd0), .subkeys_i(ordered[`ROUNDS*`SUBKEY_BITS-1:0]),
        .outer_i(outer), .state_i(first), .state_o(last));
    cipher_edge #(KEY_BITS, DIRECTION, 1) way_out (
        .decrypt_i(decrypt_i), .subkey_i(ordered[(`SUBKEYS-1)*`SUBKEY_BITS+:`SUBKEY_BITS]), .outer_i(outer),
        .state_i(last), .state_o(result));
  end

  reg valid;
  reg [`BLOCK_BITS-1:0] held;

  always @(posedge clk_i) begin
    valid <= start_i && !rst_i;
    held  <= decrypt_i ? chain[CHAINS-1].result : chain[0].result;
  end

  assign valid_o = valid;
  assign answer  = held;
endmodule
