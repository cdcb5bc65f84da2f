// The 40 subkeys, through all 300 steps in one cycle.
module mars_keys_at_once (
    input              clk_i,
    input              key_valid_i,
    input  [15*32-1:0] ring_i,
    output [40*32-1:0] subkeys_o
);
  // Every value that the ring ever holds, in order. Step n replaces t[n] by t[n + 15].
  wire [31:0] t[0:314]  /* verilator split_var */;

  function integer source(input integer subkey);
    source = 75 * (subkey / 10 + 1) + 4 * (subkey % 10) % 15;
  endfunction

  genvar n;
  for (n = 0; n < 15; n = n + 1) begin : start
    assign t[n] = ring_i[32*n+:32];
  end

  for (n = 0; n < 300; n = n + 1) begin : step
    localparam integer PASS = n / 75, INDEX = n % 75;

    if (INDEX < 15) begin : linear
      mars_key_spread spread (
          .pass_i(PASS[1:0]), .index_i(INDEX[3:0]),
          .word_i(t[n]), .seven_back_i(t[n+8]), .two_back_i(t[n+13]), .word_o(t[n+15]));
    end else begin : stirring
      mars_key_stir stir (.word_i(t[n]), .one_back_i(t[n+14][8:0]), .word_o(t[n+15]));
    end
  end

  for (n = 0; n < 40; n = n + 1) begin : subkey
    localparam SOURCE = source(n);

    wire [31:0] word;

    if (n % 2 == 1 && n >= 5 && n <= 35) begin : factor
      localparam BEFORE = source(n - 1);
      mars_key_fix fix (.word_i(t[SOURCE]), .count_i(t[BEFORE][4:0]), .word_o(word));
    end else begin : plain
      assign word = t[SOURCE];
    end

    hold_register register (.clk_i(clk_i), .load_i(key_valid_i), .x_i(word), .y_o(subkeys_o[32*n+:32]));
  end
endmodule
