// The walk is a window of eight prekeys, of which the newest four make the current subkey.
module cipher_key_entry
`include "rtl/headers/key_entry.vh"

  wire [255:0] padded;

  if (KEY_BITS < 256) begin : short_key
    assign padded = {{255 - KEY_BITS{1'b0}}, 1'b1, key_i};
  end else begin : full_key
    assign padded = key_i;
  end

  serpent_prekeys #(0) prekeys (.number_i(6'd0), .window_i(padded), .window_o(walk_o));
endmodule
