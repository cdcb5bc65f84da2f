// The S-boxes, the permutation, and the subkey with the constant; or all that taken back.
module gift_layers #(
    parameter DIRECTION = `BOTH
) (
    input          decrypt_i,
    input  [  5:0] constant_i,
    input  [ 63:0] subkey_i,
    input  [127:0] state_i,
    output [127:0] state_o
);
  localparam [63:0] SBOX = 64'h1a4c_6f39_2db7_508e;

  wire decrypt = DIRECTION == `BOTH ? decrypt_i : DIRECTION == `DECRYPT;
  wire [31:0] constants = {1'b1, 25'd0, constant_i};
  wire [127:0] addend, substituted, moved, moved_back;
  wire [127:0] keyed = state_i ^ addend;

  genvar n;
  for (n = 0; n < 32; n = n + 1) begin : nibble
    assign addend[4*n+:4] = {constants[n], subkey_i[32+n], subkey_i[n], 1'b0};
  end

  for (n = 0; n < 128; n = n + 1) begin : wire_up
    localparam PLACE = 4 * (n / 16) + 32 * ((3 * (n % 16 / 4) + n) % 4) + n % 4;
    assign moved[PLACE]  = substituted[n];
    assign moved_back[n] = keyed[PLACE];
  end

  sbox_layer #(4, SBOX, 32, DIRECTION) sboxes (
      .decrypt_i(decrypt), .x_i(decrypt ? moved_back : state_i), .y_o(substituted));

  assign state_o = decrypt ? substituted : moved ^ addend;
endmodule
