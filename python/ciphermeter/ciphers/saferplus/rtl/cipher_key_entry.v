// The walk is the key and its parity byte, as they stand for the current odd subkey.
module cipher_key_entry
`include "rtl/headers/key_entry.vh"

  reg [7:0] parity;
  integer n;

  always @* begin
    parity = 0;
    for (n = 0; n < KEY_BITS; n = n + 8) parity = parity ^ key_i[n+:8];
  end

  assign walk_o = {parity, key_i};
endmodule
