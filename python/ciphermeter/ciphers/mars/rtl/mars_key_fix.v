// Makes a word fit to multiply by: sets its two low bits, and breaks up runs of ten or more equal bits.
module mars_key_fix (
    input  [31:0] word_i,
    input  [ 4:0] count_i,  // the low bits of the subkey before
    output [31:0] word_o
);
  // Entries 265 to 268 of the S-box.
  localparam [127:0] PATTERNS = 128'ha4a8d57b_5b5d193b_c8a8309b_73f9a978;

  // A bit is inside such a run if it is one of the middle eight of some ten equal bits.
  function [31:0] inside_runs(input [31:0] x);
    integer low;
    begin
      inside_runs = 0;
      for (low = 0; low <= 22; low = low + 1)
        inside_runs[low+1+:8] = inside_runs[low+1+:8] | {8{x[low+:9] == x[low+1+:9]}};
    end
  endfunction

  wire [31:0] word = word_i | 32'd3;
  wire [31:0] pattern;

  rotator rotate (.x_i(PATTERNS[{~word_i[1:0], 5'd0}+:32]), .count_i(count_i), .y_o(pattern));

  assign word_o = word ^ pattern & inside_runs(word) & ~32'd3;
endmodule
