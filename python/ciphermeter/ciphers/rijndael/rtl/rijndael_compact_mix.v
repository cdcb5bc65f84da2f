// Mixes a column and then adds its key, or takes both back, in few gates. keyed_i is the column plus the key.
// With skip_i the mix is left out.
//
// It works out what the mix changes, by the formulas in rijndael_mix.v, and adds that to keyed_i. That serves
// whichever comes first, the mix or the key. The changes of rows r and r + 2 differ by twice the column's sum.
(* component = "linear" *)
module rijndael_compact_mix (
    input             decrypt_i,
    input             skip_i,
    input      [31:0] column_i,
    input      [31:0] keyed_i,
    output reg [31:0] y_o
);
  function [7:0] doubled(input [7:0] x);
    doubled = `DOUBLED(x, 0);
  endfunction

  reg [7:0] a0, a1, a2, a3, sum, even, odd, change0, change1;

  always @* begin
    {a0, a1, a2, a3} = keyed_i & {32{decrypt_i && !skip_i}} | column_i & {32{!decrypt_i && !skip_i}};
    sum = (a0 ^ a1) ^ (a2 ^ a3);
    even = sum ^ doubled(doubled((a0 ^ a2 ^ doubled(sum)) & {8{decrypt_i}}));
    odd = even ^ doubled(doubled(sum)) & {8{decrypt_i}};
    change0 = even ^ doubled(a0 ^ a1);
    change1 = odd ^ doubled(a1 ^ a2);
    y_o = keyed_i ^ {change0, change1, change0 ^ doubled(sum), change1 ^ doubled(sum)};
  end
endmodule
