// Mixes a column and then adds its key, or takes both back. If built for both, skip_i leaves the mix out.
// keyed_i is column_i ^ key_i, which the round has anyway.
//
// With s the sum of the column, row r of the mix is a[r] + s + 2 (a[r] + a[r+1]). The inverse mix has the
// further terms 8 s + 4 (a[r] + a[r+2]). A circuit for one direction adds these up in the shallowest order.
// One for both adds them to keyed_i, so that the same gates serve whichever comes first, the mix or the key.
(* component = "linear" *)
module rijndael_mix #(
    parameter DIRECTION = `BOTH,
    parameter MAY_SKIP  = 1
) (
    input             decrypt_i,
    input             skip_i,
    input      [31:0] column_i,
    input      [31:0] key_i,
    input      [31:0] keyed_i,
    output reg [31:0] y_o
);
  // Each of the four bytes times 2.
  function [31:0] doubled(input [31:0] x);
    reg [31:0] carries;
    begin
      carries = x >> 7 & 32'h01010101;
      doubled = x << 1 & 32'hfefefefe ^ (carries << 4 | carries << 3 | carries << 1 | carries);
    end
  endfunction

  wire skip = MAY_SKIP && skip_i;

  // Row r of `up` is a[r+1], and so on.
  reg [31:0] a, up, pairs, across, sum, further;

  always @* begin
    case (DIRECTION)
      `ENCRYPT: a = column_i;
      `DECRYPT: a = keyed_i;
      default:  a = keyed_i & {32{decrypt_i && !skip}} | column_i & {32{!decrypt_i && !skip}};
    endcase

    up = `ROL(32, a, 8);
    pairs = a ^ up;
    sum = {4{pairs[31:24] ^ pairs[15:8]}};
    across = {2{a[31:16] ^ a[15:0]}};

    case (DIRECTION)
      `ENCRYPT: begin
        further = 0;
        y_o = ((up ^ key_i) ^ `ROL(32, pairs, 16)) ^ doubled(pairs);
      end
      `DECRYPT: begin
        further = doubled(doubled(across)) ^ doubled(doubled(doubled(sum)));
        y_o = ((up ^ `ROL(32, pairs, 16)) ^ doubled(pairs)) ^ further;
      end
      default: begin
        further = doubled(doubled(across ^ doubled(sum))) & {32{decrypt_i}};
        y_o = (keyed_i ^ doubled(pairs)) ^ (sum ^ further);
      end
    endcase
  end
endmodule
