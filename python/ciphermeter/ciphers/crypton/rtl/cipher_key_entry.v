// The walk is the current subkey, and above it the next. The first two come from the even and the odd words
// of the key, each through a round that has pi first.
module cipher_key_entry
`include "rtl/headers/key_entry.vh"

  localparam [255:0] CONSTANTS = {
    128'hcbbb9d5d_5be0cd19_1f83d9ab_9b05688c,
    128'h510e527f_a54ff53a_3c6ef372_bb67ae85
  };

  wire [255:0] padded = {{256 - KEY_BITS{1'b0}}, key_i};

  genvar t;
  for (t = 0; t < 2; t = t + 1) begin : half
    wire [127:0] words = {padded[32*(6+t)+:32], padded[32*(4+t)+:32], padded[32*(2+t)+:32], padded[32*t+:32]};
    wire [127:0] mixed, substituted, rows;
    wire [31:0] sum = rows[127:96] ^ rows[95:64] ^ rows[63:32] ^ rows[31:0];

    crypton_pi #(t) pi (.type_i(1'b0), .x_i(words), .y_o(mixed));
    crypton_gamma #(t) gamma (.type_i(1'b0), .x_i(mixed ^ CONSTANTS[128*t+:128]), .y_o(substituted));
    crypton_tau tau (.x_i(substituted), .y_o(rows));
  end

  assign walk_o = {half[1].rows ^ {4{half[0].sum}}, half[0].rows ^ {4{half[1].sum}}};
endmodule
