module cipher_round
`include "rtl/headers/round.vh"

  // The successive states of a 6-bit shift register, a byte for each round.
  function [64*8-1:0] counted(input [5:0] seed);
    integer n;
    reg [5:0] c;
    begin
      c = seed;
      for (n = 0; n < 64; n = n + 1) begin
        c = {c[4:0], c[5] ~^ c[4]};
        counted[8*n+:8] = {2'd0, c};
      end
    end
  endfunction

  localparam [64*8-1:0] CONSTANTS = counted(6'd0);

  gift_layers #(DIRECTION) layers (
      .decrypt_i(decrypt), .constant_i(CONSTANTS[{round[5:0], 3'd0}+:6]), .subkey_i(subkey_i),
      .state_i(state_i), .state_o(state_o));
endmodule
