// Any pair of subkeys follows from the key alone. Pairs 0 to 3 whiten, and round r takes pair r + 4.
// The iterative core stores only the first four, and makes each of the others in the cycle before its use.
(* schedule *)
module cipher_schedule
`include "rtl/headers/schedule.vh"

  localparam WORDS = KEY_BITS / 64;
  localparam PAIRS = ARCHITECTURE == `ITERATIVE ? 4 : 4 + `ROUNDS;

  wire [64*PAIRS-1:0] stored;
  wire [32*WORDS-1:0] list;

  genvar n;
  for (n = 0; n < WORDS; n = n + 1) begin : list_word
    wire [31:0] word;
    twofish_rs code (.x_i(key_i[64*n+:64]), .y_o(word));
    hold_register register (.clk_i(clk_i), .load_i(key_valid_i), .x_i(word), .y_o(list[32*(WORDS-1-n)+:32]));
  end

  if (ARCHITECTURE == `UNROLLED) begin : at_once
    for (n = 0; n < PAIRS; n = n + 1) begin : pair
      localparam integer NUMBER = n;
      wire [63:0] value;
      twofish_subkeys #(KEY_BITS) make (.key_i(key_i), .number_i(NUMBER[4:0]), .pair_o(value));
      hold_register #(64) register (.clk_i(clk_i), .load_i(key_valid_i), .x_i(value), .y_o(stored[64*n+:64]));
    end

    assign busy_o = 1'b0;
    assign subkeys_o = stored[64*PAIRS-1:256];

  end else begin : in_turn
    wire [KEY_BITS-1:0] key;
    wire [63:0] value;
    wire [4:0] tick, number;

    setup_counter #(PAIRS, 5) counter (
        .clk_i(clk_i), .rst_i(rst_i), .key_valid_i(key_valid_i), .busy_o(busy_o), .tick_o(tick));
    twofish_subkeys #(KEY_BITS) make (.key_i(key), .number_i(number), .pair_o(value));
    shift_store #(64, PAIRS) store (.clk_i(clk_i), .shift_i(busy_o), .word_i(value), .words_o(stored));

    if (ARCHITECTURE == `ITERATIVE) begin : on_the_fly
      reg [63:0] subkey;
      always @(posedge clk_i) subkey <= value;
      hold_register #(KEY_BITS) register (.clk_i(clk_i), .load_i(key_valid_i), .x_i(key_i), .y_o(key));
      assign number = busy_o ? tick : next_round_i[4:0] + 5'd4;
      assign subkeys_o = subkey;
    end else begin : ahead
      assign {key, number} = {key_i, tick};
      assign subkeys_o = stored[64*PAIRS-1:256];
    end
  end

  assign outer_o = {list, stored[255:0]};
  assign rehearse_o = 1'b0;
endmodule
