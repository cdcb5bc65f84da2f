`ifndef ROUND_CHAIN_V
`define ROUND_CHAIN_V

// COUNT rounds in a row, with no register between them. The parameters are those of headers/place.vh.
module round_chain #(
    parameter       KEY_BITS   = 128,
    parameter       SBOX_STYLE = 0,
    parameter       DIRECTION  = `BOTH,
    parameter       POSITION   = 0,
    parameter [6:0] KNOWN      = 0,
    parameter       COUNT      = 1
) (
    input                           decrypt_i,
    input  [                   6:0] round_i,
    input  [COUNT*`SUBKEY_BITS-1:0] subkeys_i,
    input  [       `OUTER_BITS-1:0] outer_i,
    input  [       `BLOCK_BITS-1:0] state_i,
    output [       `BLOCK_BITS-1:0] state_o
);
  wire [`BLOCK_BITS-1:0] state[0:COUNT]  /* verilator split_var */;

  genvar r;
  for (r = 0; r < COUNT; r = r + 1) begin : link
    cipher_round #(KEY_BITS, SBOX_STYLE, DIRECTION, POSITION + r, KNOWN) step (
        .decrypt_i(decrypt_i), .round_i(round_i), .subkey_i(subkeys_i[r*`SUBKEY_BITS+:`SUBKEY_BITS]),
        .outer_i(outer_i), .state_i(state[r]), .state_o(state[r+1]));
  end

  assign state[0] = state_i;
  assign state_o  = state[COUNT];
endmodule

`endif
