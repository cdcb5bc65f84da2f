`ifndef STORED_SUBKEYS_V
`define STORED_SUBKEYS_V

// The cipher's schedule as the unrolled and pipelined cores use it: all subkeys at once.
module stored_subkeys #(
    parameter KEY_BITS     = 128,
    parameter SBOX_STYLE   = 0,
    parameter ARCHITECTURE = `UNROLLED
) (
    input                              clk_i,
    input                              rst_i,
    input  [             KEY_BITS-1:0] key_i,
    input                              key_valid_i,
    output                             ready_o,
    output [`SUBKEYS*`SUBKEY_BITS-1:0] subkeys_o,
    output [          `OUTER_BITS-1:0] outer_o
);
  wire busy, unused_rehearse;

  cipher_schedule #(KEY_BITS, SBOX_STYLE, ARCHITECTURE, `SUBKEYS) keys (
      .clk_i(clk_i), .rst_i(rst_i), .key_i(key_i), .key_valid_i(key_valid_i),
      .busy_o(busy), .subkeys_o(subkeys_o), .outer_o(outer_o),
      .start_i(1'b0), .running_i(1'b0), .decrypt_i(1'b0), .round_i(7'd0),
      .next_decrypt_i(1'b0), .next_round_i(7'd0), .rehearse_o(unused_rehearse));

  assign ready_o = !busy;
endmodule

`endif
