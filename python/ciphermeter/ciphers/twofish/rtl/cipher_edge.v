// Whitening. On the way out the last exchange of halves is taken back first.
module cipher_edge
`include "rtl/headers/edge.vh"

  assign state_o = (EXIT ? `ROL(128, state_i, 64) : state_i)
                 ^ (at_ciphertext ? outer_i[255:128] : outer_i[127:0]);
endmodule
