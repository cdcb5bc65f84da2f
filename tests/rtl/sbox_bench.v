// For each byte, prints what the four circuits that can encrypt make of it, and then the four that can
// decrypt.
module sbox_bench;
  reg  [ 7:0] x;
  wire [63:0] y;

  genvar n;
  for (n = 0; n < 8; n = n + 1) begin : circuit
    localparam DECRYPT = n < 4;
    rijndael_sboxes #(n % 2, n % 4 < 2 ? `BOTH : DECRYPT, 1) sbox (
        .decrypt_i(DECRYPT[0]), .x_i(x), .y_o(y[8*n+:8]));
  end

  integer value;
  initial
    for (value = 0; value < 256; value = value + 1) begin
      x = value;
      #1 $display("%h", y);
    end
endmodule
