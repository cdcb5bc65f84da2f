// XTEA encryption, half a round a cycle.
module xtea #(
    parameter ROUNDS = 32
) (
    input  wire         clk_i,
    input  wire         rst_i,
    input  wire [127:0] key_i,
    input  wire         key_valid_i,
    output wire         ready_o,
    input  wire         start_i,
    input  wire [ 63:0] block_i,
    output reg          valid_o,
    output wire [ 63:0] block_o
);
  localparam [31:0] DELTA = 32'h9E3779B9;

  reg [127:0] key;
  reg [31:0] left, right, sum;
  reg [$clog2(2*ROUNDS+1)-1:0] halves_left;

  wire second_half = halves_left[0];
  wire [1:0] word = second_half ? sum[12:11] : sum[1:0];
  wire [31:0] subkey = sum + key[127-32*word-:32];
  wire [31:0] mixed = ((right << 4) ^ (right >> 5)) + right;

  assign ready_o = halves_left == 0;
  assign block_o = {left, right};

  always @(posedge clk_i) begin
    if (key_valid_i) key <= key_i;
    if (start_i) begin
      {left, right} <= block_i;
      sum <= 0;
    end else begin
      {left, right} <= {right, left + (mixed ^ subkey)};
      if (!second_half) sum <= sum + DELTA;
    end
    valid_o <= !rst_i && halves_left == 1;
    if (rst_i) halves_left <= 0;
    else if (start_i) halves_left <= 2 * ROUNDS;
    else if (!ready_o) halves_left <= halves_left - 1;
  end
endmodule
