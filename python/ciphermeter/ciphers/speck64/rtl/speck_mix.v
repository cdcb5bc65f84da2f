// The round, which the key schedule uses too. One adder serves both directions.
module speck_mix #(
    parameter BITS      = 32,
    parameter DIRECTION = `BOTH
) (
    input               decrypt_i,
    input  [  BITS-1:0] subkey_i,
    input  [2*BITS-1:0] state_i,
    output [2*BITS-1:0] state_o
);
  wire decrypt = DIRECTION == `BOTH ? decrypt_i : DIRECTION == `DECRYPT;
  wire [BITS-1:0] x, y, sum;
  wire [BITS-1:0] unmixed = x ^ y;
  wire [BITS-1:0] old_y = `ROR(BITS, unmixed, 3);
  wire [BITS-1:0] new_x = sum ^ subkey_i;

  assign {x, y} = state_i;

  adder #(BITS, DIRECTION) add (
      .decrypt_i(decrypt), .a_i(decrypt ? x ^ subkey_i : `ROR(BITS, x, 8)), .b_i(decrypt ? old_y : y),
      .y_o(sum));

  assign state_o = decrypt ? {`ROL(BITS, sum, 8), old_y} : {new_x, `ROL(BITS, y, 3) ^ new_x};
endmodule
