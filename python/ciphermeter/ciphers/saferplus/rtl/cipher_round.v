// Step n: subkey 2n and the linear layer, which end round n, then subkey 2n + 1 and the tables, which begin
// the next. Step 0 has no round to end, and the last none to begin. Cut like this, both directions end with
// the tables, so they can share them without a path that leads through both linear layers.
module cipher_round
`include "rtl/headers/round.vh"

  wire [127:0] forward, backward, into, substituted;
  wire last = position[4:0] == LAST[4:0];

  if (DIRECTION != `DECRYPT) begin : encrypting
    wire [127:0] keyed, mixed;
    saferplus_keying #(~`XOR_FIRST) even_key (.x_i(state_i), .key_i(subkey_i[127:0]), .y_o(keyed));
    saferplus_linear mix (.x_i(keyed), .y_o(mixed));
    saferplus_keying #(`XOR_FIRST) odd_key (
        .x_i(forward_round[4:0] == 0 ? state_i : mixed), .key_i(subkey_i[255:128]), .y_o(forward));
  end else begin : not_encrypting
    assign forward = 0;
  end

  if (DIRECTION != `ENCRYPT) begin : decrypting
    wire [127:0] unkeyed, unmixed, unkeyed_again;
    saferplus_keying #(`XOR_FIRST, `DECRYPT) odd_key (
        .x_i(state_i), .key_i(subkey_i[255:128]), .y_o(unkeyed));
    saferplus_linear #(`DECRYPT) unmix (.x_i(unkeyed), .y_o(unmixed));
    saferplus_keying #(~`XOR_FIRST, `DECRYPT) even_key (
        .x_i(unmixed), .key_i(subkey_i[127:0]), .y_o(unkeyed_again));
    assign backward = backward_round[4:0] == 0 ? unkeyed : unkeyed_again;
  end else begin : not_decrypting
    assign backward = 0;
  end

  // Neighbours take opposite tables, so exchanging them before and after gives the inverse.
  function [127:0] exchanged(input [127:0] x);
    exchanged = x << 8 & {8{16'hff00}} | x >> 8 & {8{16'h00ff}};
  endfunction

  assign into = decrypt ? exchanged(backward) : forward;

  saferplus_sboxes sboxes (.x_i(into), .y_o(substituted));

  wire [127:0] result = last ? into : substituted;

  assign state_o = decrypt ? exchanged(result) : result;
endmodule
