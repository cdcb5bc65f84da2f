// A round of the keyed core. In the later eight that a block meets, B and D change roles.
module mars_keyed_round #(
    parameter DIRECTION = `BOTH
) (
    input          decrypt_i,
    input          later_i,
    input  [ 63:0] subkey_i,
    input  [127:0] state_i,
    output [127:0] state_o
);
  wire decrypt = DIRECTION == `BOTH ? decrypt_i : DIRECTION == `DECRYPT;
  wire [31:0] a, b, c, d, v, product, looked_up, m, l, with_l, with_m;
  wire [31:0] source = decrypt ? `ROR(32, a, 13) : a;
  wire [31:0] turned = decrypt ? a : `ROL(32, a, 13);
  wire [31:0] q = `ROL(32, product, 5), r = `ROL(32, product, 10);

  assign {d, c, b, a} = state_i;

  adder add_key (.decrypt_i(1'b0), .a_i(source), .b_i(subkey_i[31:0]), .y_o(v));
  multiplier multiply (.a_i(turned), .odd_i(subkey_i[63:32]), .y_o(product));
  mars_sbox #(9) look_up (.x_i(v[8:0]), .y_o(looked_up));
  rotator make_m (.x_i(v), .count_i(q[4:0]), .y_o(m));
  rotator make_l (.x_i(looked_up ^ q ^ r), .count_i(r[4:0]), .y_o(l));
  adder #(32, DIRECTION) add_l (.decrypt_i(decrypt), .a_i(later_i ? d : b), .b_i(l), .y_o(with_l));
  adder #(32, DIRECTION) add_m (.decrypt_i(decrypt), .a_i(c), .b_i(m), .y_o(with_m));

  assign state_o = {decrypt ? source : turned, later_i ? with_l : d ^ r, with_m, later_i ? b ^ r : with_l};
endmodule
