// The ports of a top module, and its key and blocks in the cipher's byte order.
(
    input                    clk_i,
    input                    rst_i,
    input  [   KEY_BITS-1:0] key_i,
    input                    key_valid_i,
    output                   ready_o,
    input                    start_i,
    input                    decrypt_i,
    input  [`BLOCK_BITS-1:0] block_i,
    output                   valid_o,
    output [`BLOCK_BITS-1:0] block_o
);
  wire [KEY_BITS-1:0] key;
  wire [`BLOCK_BITS-1:0] block, answer;

  byte_order #(KEY_BITS, `LITTLE_ENDIAN) key_order (.x_i(key_i), .y_o(key));
  byte_order #(`BLOCK_BITS, `LITTLE_ENDIAN) block_order (.x_i(block_i), .y_o(block));
  byte_order #(`BLOCK_BITS, `LITTLE_ENDIAN) answer_order (.x_i(answer), .y_o(block_o));
