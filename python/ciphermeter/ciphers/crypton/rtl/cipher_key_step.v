// Subkey n + 2 is subkey n with two rows turned by whole bytes and a constant added to the other two.
module cipher_key_step
`include "rtl/headers/key_step.vh"

  // n mod 3 for n from 15 down to 0.
  localparam [63:0] THIRDS = 64'h0210_2102_1021_0210;

  wire [127:0] source = decrypt ? walk_i[255:128] : walk_i[127:0];
  wire [127:0] changed;
  wire [1:0] third = THIRDS[{round[3:0], 2'd0}+:2];
  wire [7:0] constant = 8'd1 << round[3:1];
  wire odd_rows_turn = round[1] ^ round[0];

  genvar row;
  for (row = 0; row < 4; row = row + 1) begin : rows
    wire [31:0] x = source[32*row+:32];
    wire [1:0] ahead = row < 2 ? third + 2'd1 : third == 2 ? 2'd1 : third + 2'd2;
    wire [1:0] bytes = decrypt ? -ahead : ahead;
    wire [31:0] turned = bytes == 1 ? `ROL(32, x, 8) : bytes == 2 ? `ROL(32, x, 16) : `ROL(32, x, 24);

    assign changed[32*row+:32] = odd_rows_turn == (row % 2 == 1) ? turned : x ^ {4{constant}};
  end

  assign walk_o   = decrypt ? {walk_i[127:0], changed} : {changed, walk_i[255:128]};
  assign subkey_o = walk_i[127:0];
endmodule
