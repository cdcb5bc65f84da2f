`ifndef SBOX_LAYER_V
`define SBOX_LAYER_V

`include "rtl/lookup.v"

// COUNT copies of a permutation side by side. Those for decrypting hold its inverse.
module sbox_layer #(
    parameter                    BITS      = 4,
    parameter [(BITS<<BITS)-1:0] TABLE     = 0,
    parameter                    COUNT     = 1,
    parameter                    DIRECTION = `ENCRYPT
) (
    input  [COUNT*BITS-1:0] x_i,
    output [COUNT*BITS-1:0] y_o
);
  function [(BITS<<BITS)-1:0] inverse(input [(BITS<<BITS)-1:0] entries);
    integer entry;
    reg [BITS-1:0] from_end;
    begin
      inverse = 0;
      for (entry = 0; entry < 1 << BITS; entry = entry + 1) begin
        from_end = ~entries[entry*BITS+:BITS];
        inverse[from_end*BITS+:BITS] = ~entry[BITS-1:0];
      end
    end
  endfunction

  localparam [(BITS<<BITS)-1:0] CHOSEN = DIRECTION == `DECRYPT ? inverse(TABLE) : TABLE;

  genvar n;
  for (n = 0; n < COUNT; n = n + 1) begin : box
    lookup #(BITS, BITS, CHOSEN) sbox (.x_i(x_i[n*BITS+:BITS]), .y_o(y_o[n*BITS+:BITS]));
  end
endmodule

`endif
