// Finds the next bit, from the lowest up, of the inverse modulo 2^32 of a word whose lowest bit is taken as
// 1. The remainder starts at -1. The word is added to it if it is odd, and it is halved. It is kept as the
// sum of two words, {carries, sums}, so that no carry has to travel.
(* component = "adder" *)
module e2_inverse_step (
    input  [31:0] odd_i,
    input  [63:0] remainder_i,
    output [63:0] remainder_o,
    output        bit_o
);
  wire [31:0] carries = remainder_i[63:32], sums = remainder_i[31:0];
  wire [31:0] row = (odd_i | 32'd1) & {32{bit_o}};

  assign bit_o = carries[0] ^ sums[0];
  assign remainder_o = {carries & sums | (carries | sums) & row, (carries ^ sums ^ row) >> 1};
endmodule
