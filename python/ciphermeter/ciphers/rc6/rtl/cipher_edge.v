// Whitening of B and D at the plaintext, and of A and C at the ciphertext. Turning a state that is being
// decrypted by one word brings those to B and D on the way in, and to A and C on the way out.
module cipher_edge
`include "rtl/headers/edge.vh"

  wire [63:0] keys = at_ciphertext ? outer_i[127:64] : outer_i[63:0];
  wire [127:0] whitened;
  wire [127:0] turned = decrypt && !EXIT ? `ROL(128, state_i, 32) : state_i;

  genvar n;
  for (n = 0; n < 2; n = n + 1) begin : pair
    localparam KEYED = 64 * n + (EXIT ? 0 : 32), OTHER = KEYED ^ 32;
    // On the way out the plaintext's B lies in C's place, and its D in A's.
    wire [31:0] key = EXIT && decrypt ? keys[32*(1-n)+:32] : keys[32*n+:32];

    adder #(32, DIRECTION) whiten (
        .decrypt_i(decrypt), .a_i(turned[KEYED+:32]), .b_i(key), .y_o(whitened[KEYED+:32]));
    assign whitened[OTHER+:32] = turned[OTHER+:32];
  end

  assign state_o = decrypt && EXIT ? `ROR(128, whitened, 32) : whitened;
endmodule
