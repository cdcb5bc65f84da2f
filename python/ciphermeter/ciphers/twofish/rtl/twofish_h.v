// The function h. Word 0 of the list is the least significant, and is the last to be added.
module twofish_h #(
    parameter WORDS      = 2,
    parameter SBOX_STYLE = 0
) (
    input  [        31:0] x_i,
    input  [32*WORDS-1:0] list_i,
    output [        31:0] y_o
);
  // Which q each byte meets before words 3 to 0 of the list and at the end, with byte 0 on the right.
  localparam [19:0] WHICH_Q = 20'b1001_0011_1010_1100_0101;

  wire [31:0] into[0:WORDS]  /* verilator split_var */;

  assign into[WORDS] = x_i;

  genvar s, n;
  for (s = 0; s <= WORDS; s = s + 1) begin : stage
    wire [31:0] permuted;

    for (n = 0; n < 4; n = n + 1) begin : column
      twofish_q #(WHICH_Q[4*s+n], SBOX_STYLE) q (.x_i(into[s][8*n+:8]), .y_o(permuted[8*n+:8]));
    end

    if (s > 0) begin : keyed
      assign into[s-1] = permuted ^ list_i[32*(s-1)+:32];
    end else begin : last
      twofish_mds mds (.x_i(permuted), .y_o(y_o));
    end
  end
endmodule
