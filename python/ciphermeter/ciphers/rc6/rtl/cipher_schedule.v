// Three passes over the 44 subkeys: all at once, or a step in each cycle.
(* schedule *)
module cipher_schedule
`include "rtl/headers/schedule.vh"

  localparam WORDS = 2 * `ROUNDS + 4, STEPS = 3 * WORDS, KEY_WORDS = KEY_BITS / 32;
  localparam [31:0] P = 32'hb7e15163, Q = 32'h9e3779b9;

  wire [32*WORDS-1:0] stored;

  genvar n;
  if (ARCHITECTURE == `UNROLLED) begin : at_once
    // Every value that the two arrays ever hold, in order. Step n reads entry n of each.
    wire [31:0] subkey[0:WORDS+STEPS-1]  /* verilator split_var */;
    wire [31:0] word[0:KEY_WORDS+STEPS-1]  /* verilator split_var */;
    wire unused = &word[KEY_WORDS+STEPS-1];

    for (n = 0; n < KEY_WORDS; n = n + 1) begin : key_word
      assign word[n] = key_i[32*n+:32];
    end

    for (n = 0; n < STEPS; n = n + 1) begin : step
      rc6_key_mix mix (
          .subkey_i(subkey[n]), .last_subkey_i(n == 0 ? 32'd0 : subkey[n+WORDS-1]),
          .subkey_o(subkey[n+WORDS]),
          .word_i(word[n]), .last_word_i(n == 0 ? 32'd0 : word[n+KEY_WORDS-1]), .word_o(word[n+KEY_WORDS]));
    end

    for (n = 0; n < WORDS; n = n + 1) begin : subkey_word
      assign subkey[n] = P + n * Q;
      hold_register register (
          .clk_i(clk_i), .load_i(key_valid_i), .x_i(subkey[STEPS+n]), .y_o(stored[32*n+:32]));
    end

    assign busy_o = 1'b0;

  end else begin : in_turn
    // Both arrays are rings that give their oldest word to the step and take its result as their newest.
    reg [KEY_BITS-1:0] words;
    reg [31:0] seed;
    wire [31:0] next_seed, subkey, word;
    wire [7:0] tick;
    wire started = tick != 0;

    setup_counter #(STEPS, 8) counter (
        .clk_i(clk_i), .rst_i(rst_i), .key_valid_i(key_valid_i), .busy_o(busy_o), .tick_o(tick));
    adder step_seed (.decrypt_i(1'b0), .a_i(seed), .b_i(Q), .y_o(next_seed));
    rc6_key_mix mix (
        .subkey_i(tick < WORDS ? seed : stored[31:0]), .word_i(words[31:0]),
        .last_subkey_i(started ? stored[32*WORDS-1-:32] : 32'd0),
        .last_word_i(started ? words[KEY_BITS-1-:32] : 32'd0), .subkey_o(subkey), .word_o(word));
    shift_store #(32, WORDS) store (.clk_i(clk_i), .shift_i(busy_o), .word_i(subkey), .words_o(stored));

    always @(posedge clk_i) begin
      seed  <= key_valid_i ? P : next_seed;
      words <= key_valid_i ? key_i : {word, words[KEY_BITS-1:32]};
    end
  end

  subkey_reader #(64, `ROUNDS, ARCHITECTURE) reader (
      .clk_i(clk_i), .next_i(next_round_i[4:0]), .subkeys_i(stored[64+:64*`ROUNDS]), .subkeys_o(subkeys_o));

  assign outer_o = {stored[32*WORDS-1-:64], stored[63:0]};
  assign rehearse_o = 1'b0;
endmodule
