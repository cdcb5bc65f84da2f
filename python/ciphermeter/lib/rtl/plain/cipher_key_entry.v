// For a walk that starts from the key itself.
module cipher_key_entry
`include "rtl/headers/key_entry.vh"

  assign walk_o = key_i;
endmodule
