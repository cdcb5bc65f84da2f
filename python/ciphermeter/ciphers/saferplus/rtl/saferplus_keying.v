// Puts a subkey in, by XOR in the bytes that BY_XOR marks and by addition in the others, or takes it out.
module saferplus_keying #(
    parameter [15:0] BY_XOR    = 0,
    parameter        DIRECTION = `ENCRYPT
) (
    input  [127:0] x_i,
    input  [127:0] key_i,
    output [127:0] y_o
);
  genvar n;
  for (n = 0; n < 128; n = n + 8) begin : lane
    if (BY_XOR[n/8]) begin : by_xor
      assign y_o[n+:8] = x_i[n+:8] ^ key_i[n+:8];
    end else begin : by_sum
      adder #(8, DIRECTION) add (.decrypt_i(1'b0), .a_i(x_i[n+:8]), .b_i(key_i[n+:8]), .y_o(y_o[n+:8]));
    end
  end
endmodule
