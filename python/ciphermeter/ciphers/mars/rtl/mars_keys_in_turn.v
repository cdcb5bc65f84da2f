// The 40 subkeys, a step in each cycle. The ring turns by one word every cycle. A pass is eight sweeps of it:
// a linear one, four that stir, and three in which every fourth word that comes by is taken as a subkey.
module mars_keys_in_turn (
    input                  clk_i,
    input                  rst_i,
    input                  key_valid_i,
    input      [15*32-1:0] ring_i,
    output reg             busy_o,
    output     [40*32-1:0] subkeys_o
);
  reg [15*32-1:0] ring;
  reg [1:0] pass;
  reg [2:0] sweep;
  reg [3:0] index;
  reg [5:0] taken;

  wire [31:0] word = ring[31:0];
  wire [31:0] spread_word, stirred, fixed;

  // The words 0, 4, 8, 12, then 1, 5, 9, 13, then 2 and 6.
  wire take = busy_o && sweep >= 5 && index[1:0] == sweep[1:0] - 2'd1 && !(sweep == 7 && index[3]);
  wire factor = taken[0] && taken >= 5 && taken <= 35;

  mars_key_spread spread (
      .pass_i(pass), .index_i(index),
      .word_i(word), .seven_back_i(ring[8*32+:32]), .two_back_i(ring[13*32+:32]), .word_o(spread_word));
  mars_key_stir stir (.word_i(word), .one_back_i(ring[14*32+:9]), .word_o(stirred));
  mars_key_fix fix (.word_i(word), .count_i(subkeys_o[39*32+:5]), .word_o(fixed));
  shift_store #(32, 40) store (
      .clk_i(clk_i), .shift_i(take), .word_i(factor ? fixed : word), .words_o(subkeys_o));

  always @(posedge clk_i) begin
    busy_o <= !rst_i && (key_valid_i || busy_o && !(take && taken == 39));
    if (key_valid_i) begin
      ring <= ring_i;
      {pass, sweep, index, taken} <= 0;
    end else begin
      ring <= {sweep == 0 ? spread_word : sweep < 5 ? stirred : word, ring[15*32-1:32]};
      index <= index == 14 ? 4'd0 : index + 4'd1;
      if (index == 14) {pass, sweep} <= {pass, sweep} + 5'd1;
      if (take) taken <= taken + 6'd1;
    end
  end
endmodule
