// The walk is the eight 16-bit words of the key. The lowest two are turned and go to the top.
module cipher_key_step
`include "rtl/headers/key_step.vh"

  wire [15:0] k7 = walk_i[127:112], k6 = walk_i[111:96], k1 = walk_i[31:16], k0 = walk_i[15:0];
  wire [127:0] ahead = {`ROR(16, k1, 2), `ROR(16, k0, 12), walk_i[127:32]};
  wire [127:0] behind = {walk_i[95:0], `ROL(16, k7, 2), `ROL(16, k6, 12)};

  assign walk_o   = decrypt ? behind : ahead;
  assign subkey_o = decrypt ? {behind[95:64], behind[31:0]} : {walk_i[95:64], walk_i[31:0]};
endmodule
