// The toy cipher, a round a cycle in either direction. Byte 0 of the key or block is its most significant.
module cipher #(
    parameter ROUNDS = 8
) (
    input  wire         clk_i,
    input  wire         rst_i,
    input  wire [127:0] key_i,
    input  wire         key_valid_i,
    output wire         ready_o,
    input  wire         start_i,
    input  wire         decrypt_i,
    input  wire [ 63:0] block_i,
    output reg          valid_o,
    output reg  [ 63:0] block_o
);
  function [63:0] encrypt_round(input [63:0] block, input [127:0] key);
    reg [7:0] sum;
    integer i;
    begin
      encrypt_round = block;
      for (i = 7; i >= 0; i = i - 1) begin
        sum = (encrypt_round[8*i+:8] ^ key[64+8*i+:8]) + encrypt_round[8*((i+1)%8)+:8];
        encrypt_round[8*i+:8] = {sum[6:0], sum[7]} ^ key[8*i+:8];
      end
    end
  endfunction

  function [63:0] decrypt_round(input [63:0] block, input [127:0] key);
    reg [7:0] turned;
    integer i;
    begin
      decrypt_round = block;
      for (i = 0; i < 8; i = i + 1) begin
        turned = decrypt_round[8*i+:8] ^ key[8*i+:8];
        decrypt_round[8*i+:8] = ({turned[0], turned[7:1]} - decrypt_round[8*((i+1)%8)+:8]) ^ key[64+8*i+:8];
      end
    end
  endfunction

  wire [127:0] held_key;
  cipher_key schedule (.clk_i, .key_i, .key_valid_i, .key_o(held_key));

  reg decrypting;
  reg [$clog2(ROUNDS+1)-1:0] rounds_left;
  assign ready_o = rounds_left == 0;

  always @(posedge clk_i) begin
    if (start_i) begin
      block_o <= block_i;
      decrypting <= decrypt_i;
    end else begin
      block_o <= decrypting ? decrypt_round(block_o, held_key) : encrypt_round(block_o, held_key);
    end
    valid_o <= !rst_i && rounds_left == 1;
    if (rst_i) rounds_left <= 0;
    else if (start_i) rounds_left <= ROUNDS;
    else if (!ready_o) rounds_left <= rounds_left - 1;
  end
endmodule

// The attribute charges this module to the key schedule, and keeps key set-up out of the critical path.
/* verilator lint_off DECLFILENAME */
(* schedule *)
module cipher_key (
    input  wire         clk_i,
    input  wire [127:0] key_i,
    input  wire         key_valid_i,
    output reg  [127:0] key_o
);
  always @(posedge clk_i) if (key_valid_i) key_o <= key_i;
endmodule
