// The S-boxes, the permutation, and the subkey with the constant; or all that taken back.
module gift_layers #(
    parameter DIRECTION = `ENCRYPT
) (
    input  [  5:0] constant_i,
    input  [ 63:0] subkey_i,
    input  [127:0] state_i,
    output [127:0] state_o
);
  localparam [63:0] SBOX = 64'h1a4c_6f39_2db7_508e;

  // Each bit keeps its place within a nibble, so the other side of the permutation is taken as four words.
  wire [127:0] addend = {1'b1, 25'd0, constant_i, subkey_i, 32'd0};

  // From the S-boxes' outputs to the state after the round, or back.
  function [127:0] moved_and_keyed(input [127:0] x, input [127:0] words);
    integer n, nibble;
    begin
      moved_and_keyed = 0;
      for (n = 0; n < 128; n = n + 1) begin
        nibble = n / 16 + 8 * ((3 * (n % 16 / 4) + n) % 4);
        if (DIRECTION == `ENCRYPT) moved_and_keyed[4*nibble+n%4] = x[n] ^ words[32*(n%4)+nibble];
        else moved_and_keyed[n] = x[4*nibble+n%4] ^ words[32*(n%4)+nibble];
      end
    end
  endfunction

  wire [127:0] into, from;

  sbox_layer #(4, SBOX, 32, DIRECTION) sboxes (.x_i(into), .y_o(from));

  if (DIRECTION == `ENCRYPT) begin : forward
    assign into = state_i;
    assign state_o = moved_and_keyed(from, addend);
  end else begin : backward
    assign into = moved_and_keyed(state_i, addend);
    assign state_o = from;
  end
endmodule
