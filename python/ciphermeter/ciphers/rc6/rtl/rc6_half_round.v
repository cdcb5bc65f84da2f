// ((x ^ mask) <<< count) + subkey, or its inverse.
module rc6_half_round #(
    parameter DIRECTION = `BOTH
) (
    input         decrypt_i,
    input  [31:0] x_i,
    input  [31:0] mask_i,
    input  [ 4:0] count_i,
    input  [31:0] subkey_i,
    output [31:0] y_o
);
  wire decrypt = DIRECTION == `BOTH ? decrypt_i : DIRECTION == `DECRYPT;
  wire [31:0] difference, rotated, sum;

  adder #(32, `DECRYPT) take_key (.decrypt_i(1'b1), .a_i(x_i), .b_i(subkey_i), .y_o(difference));
  // A rotation to the right by n is one to the left by 1 and then by ~n.
  rotator rotate (
      .x_i(decrypt ? `ROL(32, difference, 1) : x_i ^ mask_i), .count_i(count_i ^ {5{decrypt}}),
      .y_o(rotated));
  adder #(32, `ENCRYPT) add_key (.decrypt_i(1'b0), .a_i(rotated), .b_i(subkey_i), .y_o(sum));

  assign y_o = decrypt ? rotated ^ mask_i : sum;
endmodule
