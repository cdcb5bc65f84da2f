`include "rtl/hold_register.v"
`include "rtl/setup_counter.v"
`include "rtl/shift_store.v"

// 1 if the walk ends in the state in which it began.
`ifndef CYCLIC_WALK
`define CYCLIC_WALK 0
`endif

// The schedule of a cipher whose subkeys come from a state of WALK_BITS that takes one reversible step in
// each round. The cipher supplies cipher_key_entry and cipher_key_step.
(* schedule *)
module cipher_schedule
`include "rtl/headers/schedule.vh"

  localparam BITS = `SUBKEY_BITS;

  wire [`WALK_BITS-1:0] first;

  cipher_key_entry #(KEY_BITS) entry (.key_i(key_i), .walk_o(first));

  assign outer_o = 1'b0;

  genvar n;
  if (ARCHITECTURE == `UNROLLED) begin : at_once
    wire [`WALK_BITS-1:0] walk[0:COUNT]  /* verilator split_var */;
    wire unused = &walk[COUNT];

    for (n = 0; n < COUNT; n = n + 1) begin : link
      wire [BITS-1:0] subkey;
      cipher_key_step #(KEY_BITS, SBOX_STYLE, `ENCRYPT, n, 7'h7f) step (
          .decrypt_i(1'b0), .round_i(7'd0), .walk_i(walk[n]), .walk_o(walk[n+1]), .subkey_o(subkey));
      hold_register #(BITS) register (
          .clk_i(clk_i), .load_i(key_valid_i), .x_i(subkey), .y_o(subkeys_o[n*BITS+:BITS]));
    end

    assign walk[0] = first;
    assign {busy_o, rehearse_o} = 2'b00;

  end else if (ARCHITECTURE == `PIPELINED) begin : in_turn
    reg  [`WALK_BITS-1:0] walk;
    wire [`WALK_BITS-1:0] next_walk;
    wire [BITS-1:0] subkey;
    wire [6:0] tick;

    setup_counter #(COUNT) counter (
        .clk_i(clk_i), .rst_i(rst_i), .key_valid_i(key_valid_i), .busy_o(busy_o), .tick_o(tick));
    cipher_key_step #(KEY_BITS, SBOX_STYLE, `ENCRYPT, 0, 7'h00) step (
        .decrypt_i(1'b0), .round_i(tick), .walk_i(walk), .walk_o(next_walk), .subkey_o(subkey));
    shift_store #(BITS, COUNT) store (.clk_i(clk_i), .shift_i(busy_o), .word_i(subkey), .words_o(subkeys_o));

    always @(posedge clk_i) walk <= busy_o && !key_valid_i ? next_walk : first;

    assign rehearse_o = 1'b0;

  end else begin : on_the_fly
    localparam integer KNOWN = COUNT - 1;

    reg  [`WALK_BITS-1:0] here;
    wire [`WALK_BITS-1:0] walk[0:COUNT]  /* verilator split_var */;

    for (n = 0; n < COUNT; n = n + 1) begin : link
      cipher_key_step #(KEY_BITS, SBOX_STYLE, `BOTH, n, KNOWN[6:0]) step (
          .decrypt_i(decrypt_i), .round_i(round_i), .walk_i(walk[n]), .walk_o(walk[n+1]),
          .subkey_o(subkeys_o[n*BITS+:BITS]));
    end

    assign walk[0] = here;

    if (`CYCLIC_WALK) begin : one_end
      always @(posedge clk_i)
        if (key_valid_i) here <= first;
        else if (running_i) here <= walk[COUNT];

      assign {busy_o, rehearse_o} = 2'b00;

    end else begin : two_ends
      // Between blocks `here` holds one end of the walk and `there` the other. A block starts with both at
      // the end that it needs, and carries `here` to the far one. A rehearsal does that for a new key.
      reg [`WALK_BITS-1:0] there;
      reg here_is_last, new_key;

      wire go_back = start_i && next_decrypt_i != here_is_last;
      wire stay = start_i && !go_back;

      always @(posedge clk_i) begin
        new_key <= key_valid_i && !rst_i;
        if (key_valid_i) here_is_last <= 1'b0;
        else if (start_i) here_is_last <= !next_decrypt_i;

        if (key_valid_i) here <= first;
        else if (running_i) here <= walk[COUNT];
        else if (go_back) here <= there;
        if (stay) there <= here;
      end

      assign {busy_o, rehearse_o} = {2{new_key}};
    end
  end
endmodule
