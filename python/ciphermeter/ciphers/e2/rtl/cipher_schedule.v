// 36 steps give 32 halves, whose bytes are dealt out to the sixteen subkeys. Then k14 and k15 are inverted.
// All that takes one cycle, or a cycle for each step and one for each bit of the inverses.
(* schedule *)
module cipher_schedule
`include "rtl/headers/schedule.vh"

  localparam STEPS = 36;
  localparam [63:0] SEED = 64'h0123456789abcdef, MINUS_ONE = 64'h00000000_ffffffff;
  // The seed after three and four S-box layers, which fill up a short key.
  localparam [127:0] FILLER = 128'h582ed33084499eb8_eccf57092e5000d8;

  // k1 to k16, from the halves; the first of each is the least significant.
  function [2047:0] dealt(input [2047:0] from);
    integer k, place;
    for (k = 0; k < 16; k = k + 1)
      for (place = 0; place < 16; place = place + 1)
        dealt[128*k+127-8*place-:8] = from[64*(2*place+k%2)+63-8*(k/2)-:8];
  endfunction

  wire [255:0] quarters, inverses;
  wire [2047:0] halves;
  wire [2047:0] stored = dealt(halves);
  wire [255:0] factors = {stored[128*13+:128], stored[128*14+:128]};

  if (KEY_BITS < 256) begin : short_key
    assign quarters = {key_i, FILLER[255-KEY_BITS:0]};
  end else begin : full_key
    assign quarters = key_i;
  end

  genvar n, b;
  if (ARCHITECTURE == `UNROLLED) begin : at_once
    wire [63:0] quarter[0:STEPS+3]  /* verilator split_var */;
    wire [63:0] running[0:STEPS]  /* verilator split_var */;
    wire [2047:0] new_halves;
    wire [255:0] new_factors, new_inverses;

    assign {quarter[0], quarter[1], quarter[2], quarter[3]} = quarters;
    assign running[0] = SEED;

    for (n = 0; n < STEPS; n = n + 1) begin : step
      e2_key_stir stir (
          .quarter_i(quarter[n]), .running_i(running[n]), .quarter_o(quarter[n+4]), .running_o(running[n+1]));
    end

    // k14 and k15 are byte 6 of the odd halves and byte 7 of the even ones.
    for (n = 0; n < 16; n = n + 1) begin : pair
      assign new_halves[128*n+:128] = {running[2*n+6], running[2*n+5]};
      assign {new_factors[255-8*n-:8], new_factors[127-8*n-:8]} = {running[2*n+6][15:8], running[2*n+5][7:0]};
    end

    for (n = 0; n < 256; n = n + 32) begin : word
      wire [63:0] remainder[0:32]  /* verilator split_var */;
      assign remainder[0] = MINUS_ONE;
      for (b = 0; b < 32; b = b + 1) begin : digit
        e2_inverse_step invert (
            .odd_i(new_factors[n+:32]), .remainder_i(remainder[b]), .remainder_o(remainder[b+1]),
            .bit_o(new_inverses[n+b]));
      end
    end

    hold_register #(2304) register (
        .clk_i(clk_i), .load_i(key_valid_i), .x_i({new_halves, new_inverses}), .y_o({halves, inverses}));

    assign busy_o = 1'b0;

  end else begin : in_turn
    reg [255:0] ring;
    reg [63:0] remainder;
    wire [63:0] quarter, running, next_remainder;
    wire [8:0] tick;
    wire [7:0] digit = tick[7:0] - STEPS;
    wire stirring = tick < STEPS;
    wire next_bit;

    setup_counter #(STEPS + 256, 9) counter (
        .clk_i(clk_i), .rst_i(rst_i), .key_valid_i(key_valid_i), .busy_o(busy_o), .tick_o(tick));
    e2_key_stir stir (
        .quarter_i(ring[255:192]), .running_i(tick == 0 ? SEED : halves[2047-:64]),
        .quarter_o(quarter), .running_o(running));
    shift_store #(64, 32) half_store (
        .clk_i(clk_i), .shift_i(busy_o && stirring), .word_i(running), .words_o(halves));
    e2_inverse_step invert (
        .odd_i(factors[{digit[7:5], 5'd0}+:32]), .remainder_i(digit[4:0] == 0 ? MINUS_ONE : remainder),
        .remainder_o(next_remainder), .bit_o(next_bit));
    shift_store #(1, 256) inverse_store (
        .clk_i(clk_i), .shift_i(busy_o), .word_i(next_bit), .words_o(inverses));

    always @(posedge clk_i) begin
      ring <= key_valid_i ? quarters : {ring[191:0], quarter};
      remainder <= next_remainder;
    end
  end

  subkey_reader #(128, `ROUNDS, ARCHITECTURE) reader (
      .clk_i(clk_i), .next_i(next_round_i[3:0]), .subkeys_o(subkeys_o),
      .subkeys_i({stored[128*15+:128], stored[0+:128*12], stored[128*12+:128]}));

  assign outer_o = {factors, inverses};
  assign rehearse_o = 1'b0;
endmodule
