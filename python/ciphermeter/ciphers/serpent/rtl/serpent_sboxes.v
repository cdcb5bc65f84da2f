// 32 copies of S-box number box_i, or of its inverse. The bits of the number that are set in KNOWN are taken
// from BOX instead, so that only the boxes that can be asked for are built.
module serpent_sboxes #(
    parameter       INVERSE = 0,
    parameter [2:0] KNOWN   = 0,
    parameter [2:0] BOX     = 0
) (
    input  [  2:0] box_i,
    input  [127:0] x_i,
    output [127:0] y_o
);
  localparam [511:0] SBOXES = {
    64'h38f1_a65b_ed42_709c,
    64'hfc27_905a_1be8_6d34,
    64'h8679_3caf_d1e4_0b52,
    64'h0fb8_c963_d124_a75e,
    64'h1f83_c0b6_254a_9e7d,
    64'hf52b_4a9c_03e8_d671,
    64'h72c5_846b_e91f_d3a0,
    64'h1df0_e82b_74ca_9356
  };
  localparam IN_BITS = KNOWN == 7 ? 4 : 7;

  // One table for the index {box, nibble}, or for the nibble alone where the box is fixed.
  function [(4<<IN_BITS)-1:0] merged(input [511:0] entries);
    integer n;
    reg [3:0] image;
    reg [IN_BITS-1:0] from_end;
    begin
      merged = 0;
      for (n = 0; n < 1 << IN_BITS; n = n + 1) begin
        image = entries[{~(n[6:4] & ~KNOWN | BOX & KNOWN), ~n[3:0], 2'd0}+:4];
        from_end = ~n[IN_BITS-1:0];
        if (INVERSE) from_end[3:0] = ~image;
        merged[4*from_end+:4] = INVERSE ? n[3:0] : image;
      end
    end
  endfunction

  localparam [(4<<IN_BITS)-1:0] TABLE = merged(SBOXES);

  wire [31:0] x0, x1, x2, x3, y0, y1, y2, y3;

  assign {x3, x2, x1, x0} = x_i;
  assign y_o = {y3, y2, y1, y0};

  genvar n;
  for (n = 0; n < 32; n = n + 1) begin : slice
    /* verilator lint_off UNUSED */  // a fixed box ignores the top bits
    wire [6:0] index = {box_i, x3[n], x2[n], x1[n], x0[n]};
    /* verilator lint_on UNUSED */
    lookup #(IN_BITS, 4, TABLE) sbox (.x_i(index[IN_BITS-1:0]), .y_o({y3[n], y2[n], y1[n], y0[n]}));
  end
endmodule
