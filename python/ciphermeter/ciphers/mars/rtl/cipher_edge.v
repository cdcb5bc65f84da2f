// Either direction adds whitening keys on the way in and subtracts the others on the way out.
module cipher_edge
`include "rtl/headers/edge.vh"

  function [127:0] in_order(input reverse, input [127:0] x);
    in_order = reverse ? {x[31:0], x[63:32], x[95:64], x[127:96]} : x;
  endfunction

  wire [127:0] keys = at_ciphertext ? outer_i[255:128] : outer_i[127:0];
  wire [127:0] words = in_order(decrypt && EXIT, state_i);
  wire [127:0] whitened;

  genvar n;
  for (n = 0; n < 128; n = n + 32) begin : word
    adder #(32, EXIT ? `DECRYPT : `ENCRYPT) whiten (
        .decrypt_i(1'b0), .a_i(words[n+:32]), .b_i(keys[n+:32]), .y_o(whitened[n+:32]));
  end

  assign state_o = in_order(decrypt && !EXIT, whitened);
endmodule
