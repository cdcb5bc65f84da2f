// The mixing inside each column, of type 0 or 1. TYPE = 2 takes the type from type_i.
// Each pair of bits is the sum of those of all rows but one. Type 1 is type 0 with the rows moved up by one.
(* component = "linear" *)
module crypton_pi #(
    parameter TYPE = 2
) (
    input              type_i,
    input      [127:0] x_i,
    output reg [127:0] y_o
);
  // The masks of the four columns, for rows whose numbers add up to 0.
  localparam [63:0] MASKS = {2{32'h3fcff3fc}};

  reg [31:0] low_pair, high_pair, mask0, mask1, mask2, mask3;
  reg [127:0] mixed;
  integer row;

  always @* begin
    low_pair  = x_i[31:0] ^ x_i[63:32];
    high_pair = x_i[95:64] ^ x_i[127:96];
    for (row = 0; row < 4; row = row + 1) begin
      {mask0, mask1} = {MASKS[8*row+:32], MASKS[8*((row+1)%4)+:32]};
      {mask2, mask3} = {MASKS[8*((row+2)%4)+:32], MASKS[8*((row+3)%4)+:32]};
      mixed[32*row+:32] = (low_pair & mask0 & mask1 | x_i[31:0] & ~mask1 | x_i[63:32] & ~mask0)
                        ^ (high_pair & mask2 & mask3 | x_i[95:64] & ~mask3 | x_i[127:96] & ~mask2);
    end
    y_o = (TYPE == 2 ? type_i : TYPE == 1) ? {mixed[31:0], mixed[127:32]} : mixed;
  end
endmodule
