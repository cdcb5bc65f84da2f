// Decrypting exchanges the words before the rounds and after them.
module cipher_edge
`include "rtl/headers/edge.vh"

  assign state_o = decrypt ? `ROL(`BLOCK_BITS, state_i, `WORD_BITS) : state_i;
endmodule
