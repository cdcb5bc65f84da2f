`include "rtl/byte_order.v"
`include "rtl/round_chain.v"
`include "rtl/stored_subkeys.v"
`include "rtl/subkey_order.v"

// A register before the rounds and one after each stage. Every block takes its direction along.
module pipelined_core #(
    parameter KEY_BITS         = 128,
    parameter SBOX_STYLE       = 0,
    parameter ROUNDS_PER_STAGE = 1
)
`include "rtl/headers/core.vh"

  localparam STAGES = (`ROUNDS + ROUNDS_PER_STAGE - 1) / ROUNDS_PER_STAGE;

  wire [`SUBKEYS*`SUBKEY_BITS-1:0] subkeys;
  wire [`OUTER_BITS-1:0] outer;

  stored_subkeys #(KEY_BITS, SBOX_STYLE, `PIPELINED) keys (
      .clk_i(clk_i), .rst_i(rst_i), .key_i(key), .key_valid_i(key_valid_i),
      .ready_o(ready_o), .subkeys_o(subkeys), .outer_o(outer));

  reg [STAGES:0] valid, decrypt;

  always @(posedge clk_i) begin
    valid   <= rst_i ? 0 : {valid[STAGES-1:0], start_i};
    decrypt <= {decrypt[STAGES-1:0], decrypt_i};
  end

  wire [`BLOCK_BITS-1:0] first;

  cipher_edge #(KEY_BITS, `BOTH, 0) way_in (
      .decrypt_i(decrypt_i), .subkey_i({`SUBKEY_BITS{1'b0}}), .outer_i(outer),
      .state_i(block), .state_o(first));

  genvar s;
  for (s = 0; s <= STAGES; s = s + 1) begin : stage
    localparam FIRST = s < STAGES ? s * ROUNDS_PER_STAGE : `SUBKEYS - 1;
    localparam COUNT = s == STAGES ? 1 : s == STAGES - 1 ? `ROUNDS - FIRST : ROUNDS_PER_STAGE;

    reg  [`BLOCK_BITS-1:0] state;  // a block that has been through s stages
    wire [`BLOCK_BITS-1:0] result;
    wire [COUNT*`SUBKEY_BITS-1:0] ordered;

    if (s == 0) begin : head
      always @(posedge clk_i) state <= first;
    end else begin : tail
      always @(posedge clk_i) state <= stage[s-1].result;
    end

    subkey_order #(`BOTH, `SUBKEY_BITS, `SUBKEYS, FIRST, COUNT) order (
        .decrypt_i(decrypt[s]), .subkeys_i(subkeys), .subkeys_o(ordered));

    if (s < STAGES) begin : inner
      round_chain #(KEY_BITS, SBOX_STYLE, `BOTH, FIRST, 7'h7f, COUNT) rounds (
          .decrypt_i(decrypt[s]), .round_i(7'd0), .subkeys_i(ordered), .outer_i(outer),
          .state_i(state), .state_o(result));
    end else begin : last
      cipher_edge #(KEY_BITS, `BOTH, 1) way_out (
          .decrypt_i(decrypt[s]), .subkey_i(ordered), .outer_i(outer), .state_i(state), .state_o(result));
    end
  end

  assign answer  = stage[STAGES].result;
  assign valid_o = valid[STAGES];
endmodule
