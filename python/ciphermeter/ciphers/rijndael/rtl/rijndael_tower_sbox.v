// The S-box, or its inverse, by inverting in GF(((2^2)^2)^2) with a normal basis at each level: the method
// of Canright, "A Very Compact S-Box for AES" (CHES 2005).
//
// The changes of basis, which include the affine map, are free up to a choice of basis and a constant factor.
// These are the ones with the fewest XOR gates that a search of those choices found. A wire such as x521 is
// the sum of bits 5, 2 and 1 of x.
(* component = "table" *)
module rijndael_tower_sbox #(
    parameter DIRECTION = `BOTH
) (
    input        decrypt_i,
    input  [7:0] x_i,
    output [7:0] y_o
);
  localparam [63:0] GF16_INVERSES = 64'h0c843a762d5e19bf;

  // The nine sums of bits that Karatsuba's method multiplies: for the high half, the low half and their sum,
  // the two bits and the sum of those.
  function [8:0] terms(input [3:0] value);
    reg [1:0] both;
    begin
      both  = value[3:2] ^ value[1:0];
      terms = {^value[3:2], value[3:2], ^value[1:0], value[1:0], ^both, both};
    end
  endfunction

  function [3:0] gf16_product(input [3:0] left, input [3:0] right);
    reg [8:0] p;
    reg [1:0] common;
    begin
      p = terms(left) & terms(right);
      common = {p[2] ^ p[0], p[1] ^ p[0]};
      gf16_product = {p[7:6] ^ {2{p[8]}} ^ common, p[4:3] ^ {2{p[5]}} ^ common};
    end
  endfunction

  wire decrypt = DIRECTION == `BOTH ? decrypt_i : DIRECTION == `DECRYPT;
  wire [7:0] x = x_i;

  wire x30 = x[3] ^ x[0], x41 = x[4] ^ x[1], x410 = x41 ^ x[0];
  wire x52 = x[5] ^ x[2], x521 = x52 ^ x[1], x6521 = x521 ^ x[6];
  wire x5210 = x521 ^ x[0], x730 = x30 ^ x[7], x7653210 = x730 ^ x6521;
  wire x763210 = x7653210 ^ x[5], x765320 = x7653210 ^ x[1], x7320 = x730 ^ x[2];
  wire x7654320 = x765320 ^ x[4], x76320 = x763210 ^ x[1], x74 = x[7] ^ x[4];
  wire x754210 = x74 ^ x5210, x7654210 = x754210 ^ x[6];

  wire [3:0] high, low;

  assign {high, low} = decrypt ? {x754210, x7654210, x763210, x30, x7653210, x[7], x41, x7320} ^ 8'hb3
                               : {x521, x6521, x765320, x410, x76320, x[7], x5210, x7654320};

  // The norm is high * low plus a constant times (high + low)^2. An OR of two terms is their product plus
  // their sum, so an OR in the right places brings in the square for nothing.
  wire [8:0] ands = terms(high) & terms(low), ors = terms(high) | terms(low);
  wire [3:0] norm = {
    (ors[7] ^ ands[8]) ^ (ors[2] ^ ors[0]),
    (ands[6] ^ ors[8]) ^ (ors[1] ^ ors[0]),
    (ors[4] ^ ors[5]) ^ (ors[2] ^ ands[0]),
    (ors[3] ^ ors[5]) ^ (ands[1] ^ ors[0])
  };
  wire unused = &{ands[7], ands[5:2], ors[6]};

  wire [3:0] over_norm = GF16_INVERSES[{~norm, 2'd0}+:4];
  wire [7:0] z = {gf16_product(over_norm, low), gf16_product(over_norm, high)};

  wire z54 = z[5] ^ z[4], z543 = z54 ^ z[3], z5430 = z543 ^ z[0];
  wire z43 = z543 ^ z[5], z21 = z[2] ^ z[1], z643 = z43 ^ z[6];
  wire z20 = z[2] ^ z[0], z76 = z[7] ^ z[6], z761 = z76 ^ z[1];
  wire z76541 = z761 ^ z54, z7654 = z76 ^ z54, z75430 = z5430 ^ z[7];
  wire z7543210 = z75430 ^ z21, z7540 = z75430 ^ z[3], z75410 = z7540 ^ z[1];
  wire z76530 = z7540 ^ z643;

  assign y_o = decrypt ? {z5430, z761, z543, z76541, z75410, z7543210, z21, z76530}
                       : {z5430, z761, z543, z643, z20, z7654, z54, z43} ^ 8'h63;
endmodule
