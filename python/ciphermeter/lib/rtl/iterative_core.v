`include "rtl/byte_order.v"
`include "rtl/round_chain.v"

// One state register, which takes the block in one cycle and then goes through the same rounds again and
// again.
module iterative_core #(
    parameter KEY_BITS         = 128,
    parameter SBOX_STYLE       = 0,
    parameter ROUNDS_PER_CYCLE = 1     // a power of two that divides the number of rounds
)
`include "rtl/headers/core.vh"

  localparam integer STEP = ROUNDS_PER_CYCLE, FINAL = `ROUNDS - STEP;
  localparam [6:0] KNOWN = STEP[6:0] - 7'd1;

  if (`ROUNDS % STEP != 0 || (STEP & STEP - 1) != 0) begin : refuse
    // No such module exists: its name is the error message.
    ROUNDS_PER_CYCLE_must_be_a_power_of_two_that_divides_the_rounds stop ();
  end

  reg running, wanted, valid, decrypt;
  reg [6:0] round;
  reg [`BLOCK_BITS-1:0] state;

  wire keying, rehearse;
  wire start = start_i || rehearse;
  wire finish = running && round == (decrypt ? 7'd0 : FINAL[6:0]);
  wire next_decrypt = running ? decrypt : start_i && decrypt_i;
  wire [6:0] next_round = running ? round + (decrypt ? -STEP[6:0] : STEP[6:0])
                                  : next_decrypt ? FINAL[6:0] : 7'd0;

  wire [STEP*`SUBKEY_BITS-1:0] subkeys;
  wire [`OUTER_BITS-1:0] outer;
  wire [`BLOCK_BITS-1:0] first, next_state;

  cipher_schedule #(KEY_BITS, SBOX_STYLE, `ITERATIVE, STEP) keys (
      .clk_i(clk_i), .rst_i(rst_i), .key_i(key), .key_valid_i(key_valid_i),
      .busy_o(keying), .subkeys_o(subkeys), .outer_o(outer),
      .start_i(start), .running_i(running), .decrypt_i(decrypt), .round_i(round),
      .next_decrypt_i(next_decrypt), .next_round_i(next_round), .rehearse_o(rehearse));
  cipher_edge #(KEY_BITS, `BOTH, 0) way_in (
      .decrypt_i(decrypt_i), .subkey_i({`SUBKEY_BITS{1'b0}}), .outer_i(outer),
      .state_i(block), .state_o(first));
  round_chain #(KEY_BITS, SBOX_STYLE, `BOTH, 0, KNOWN, STEP) rounds (
      .decrypt_i(decrypt), .round_i(round), .subkeys_i(subkeys), .outer_i(outer),
      .state_i(state), .state_o(next_state));
  cipher_edge #(KEY_BITS, `BOTH, 1) way_out (
      .decrypt_i(decrypt), .subkey_i(subkeys[`SUBKEY_BITS-1:0]), .outer_i(outer),
      .state_i(state), .state_o(answer));

  always @(posedge clk_i) begin
    running <= !rst_i && (running ? !finish : start);
    valid   <= !rst_i && finish && wanted;
    decrypt <= next_decrypt;
    round   <= next_round & ~KNOWN;
    state   <= running ? next_state : first;
    if (!running) wanted <= start_i;
  end

  assign ready_o = !running && !keying;
  assign valid_o = valid;
endmodule
