// The S-boxes and then the permutation, or the inverse of both.
module present_layers #(
    parameter DIRECTION = `ENCRYPT
) (
    input  [63:0] x_i,
    output [63:0] y_o
);
  wire [63:0] into, from;

  sbox_layer #(4, `SBOX, 16, DIRECTION) sboxes (.x_i(into), .y_o(from));

  // Bit j of nibble n moves to bit n of quarter j.
  genvar n;
  if (DIRECTION == `ENCRYPT) begin : forward
    assign into = x_i;
    for (n = 0; n < 16; n = n + 1) begin : nibble
      assign {y_o[48+n], y_o[32+n], y_o[16+n], y_o[n]} = from[4*n+:4];
    end
  end else begin : backward
    for (n = 0; n < 16; n = n + 1) begin : nibble
      assign into[4*n+:4] = {x_i[48+n], x_i[32+n], x_i[16+n], x_i[n]};
    end
    assign y_o = from;
  end
endmodule
