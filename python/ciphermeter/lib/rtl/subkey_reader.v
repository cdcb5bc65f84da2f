`ifndef SUBKEY_READER_V
`define SUBKEY_READER_V

// Hands stored subkeys to a core: all of them or, to an iterative one, each round's from a register.
module subkey_reader #(
    parameter BITS         = 64,
    parameter SUBKEYS      = 16,
    parameter ARCHITECTURE = `ITERATIVE
) (
    input                                                       clk_i,
    input  [                                $clog2(SUBKEYS)-1:0] next_i,
    input  [                                   SUBKEYS*BITS-1:0] subkeys_i,
    output [(ARCHITECTURE == `ITERATIVE ? 1 : SUBKEYS)*BITS-1:0] subkeys_o
);
  if (ARCHITECTURE == `ITERATIVE) begin : one
    reg [BITS-1:0] subkey;
    always @(posedge clk_i) subkey <= subkeys_i[next_i*BITS+:BITS];
    assign subkeys_o = subkey;
  end else begin : every
    wire unused = &{clk_i, next_i};
    assign subkeys_o = subkeys_i;
  end
endmodule

`endif
