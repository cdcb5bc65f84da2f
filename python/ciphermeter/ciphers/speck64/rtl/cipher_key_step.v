// The walk is the subkey, and above it the queue of the words l with the oldest as the least significant.
module cipher_key_step
`include "rtl/headers/key_step.vh"

  localparam BITS = `WORD_BITS;

  wire [BITS-1:0] k = walk_i[BITS-1:0];
  wire [BITS-1:0] l = decrypt ? walk_i[KEY_BITS-1-:BITS] : walk_i[BITS+:BITS];
  wire [BITS-1:0] next_k, next_l;

  speck_mix #(BITS, DIRECTION) mix (
      .decrypt_i(decrypt), .subkey_i({{BITS - 7{1'b0}}, round}), .state_i({l, k}),
      .state_o({next_l, next_k}));

  if (KEY_BITS == 2 * BITS) begin : one_word
    assign walk_o = {next_l, next_k};
  end else begin : queue
    assign walk_o = decrypt ? {walk_i[KEY_BITS-BITS-1:BITS], next_l, next_k}
                            : {next_l, walk_i[KEY_BITS-1:2*BITS], next_k};
  end

  // When decrypting this is next_k, but taking that would put the schedule's adder on the round's path.
  wire [BITS-1:0] unmixed = k ^ walk_i[KEY_BITS-1-:BITS];

  assign subkey_o = decrypt ? `ROR(BITS, unmixed, 3) : k;
endmodule
