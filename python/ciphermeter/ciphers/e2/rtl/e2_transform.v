// The initial transformation, or with final_i the final one. That takes back the last exchange of halves too,
// and divides by multiplying with inverses.
module e2_transform (
    input          final_i,
    input  [127:0] subkey_i,
    input  [127:0] factors_i,
    input  [127:0] state_i,
    output [127:0] state_o
);
  // Byte n of the result is byte stride * n. The strides 5 and 13 undo each other.
  function [127:0] shuffled(input [127:0] x, input integer stride);
    integer place;
    for (place = 0; place < 16; place = place + 1) shuffled[127-8*place-:8] = x[127-8*(stride*place%16)-:8];
  endfunction

  wire [127:0] words = final_i ? shuffled(`ROL(128, state_i, 64), 13) : state_i ^ subkey_i;
  wire [127:0] products;

  genvar n;
  for (n = 0; n < 128; n = n + 32) begin : word
    multiplier multiply (.a_i(words[n+:32]), .odd_i(factors_i[n+:32]), .y_o(products[n+:32]));
  end

  assign state_o = final_i ? products ^ subkey_i : shuffled(products, 5);
endmodule
