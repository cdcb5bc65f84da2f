// The last subkey and the closing phi. When decrypting, that phi cancels the subkey's own.
module cipher_edge
`include "rtl/headers/edge.vh"

  if (EXIT) begin : closing
    wire [127:0] mixed;
    crypton_phi #(1) phi (.type_i(1'b1), .x_i(state_i ^ subkey_i & {128{!decrypt}}), .y_o(mixed));
    assign state_o = mixed ^ subkey_i & {128{decrypt}};
  end else begin : bare
    assign state_o = state_i;
  end
endmodule
