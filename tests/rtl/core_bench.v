// Drives a core as docs/verilog-interface.md says, with unknown values wherever that promises junk.
// Reads CASES lines of {key, plaintext, ciphertext}. Under each key it runs the directions in PATTERN, lowest
// bit first, as fast as the core takes them, and prints each answer with its latency.
module core_bench;
  localparam KEY = `BENCH_KEY_BITS, BLOCK = `BENCH_BLOCK_BITS;

  reg [KEY+2*BLOCK-1:0] cases[0:`CASES-1];
  reg clk = 0, rst = 1, key_valid = 0, start = 0, decrypt;
  reg [KEY-1:0] key;
  reg [BLOCK-1:0] block;
  wire ready, valid;
  wire [BLOCK-1:0] answer;

  `TOP #(`PARAMETERS) core (
      .clk_i(clk), .rst_i(rst), .key_i(key), .key_valid_i(key_valid), .ready_o(ready), .start_i(start),
      .decrypt_i(decrypt), .block_i(block), .valid_o(valid), .block_o(answer));

  integer now = 0, sent = 0, received = 0, c, n;
  integer sent_at[0:`CASES*`BLOCKS-1];

  task tick;
    begin
      #1 clk = 1;
      #1 clk = 0;
      now = now + 1;
      {key_valid, start} = 0;
      if (!rst && valid !== 1'b0) begin
        $display("%h %0d", answer, now - sent_at[received]);
        received = received + 1;
      end
      if (now > 10000) $fatal(1, "the core hangs");
    end
  endtask

  task await_ready;
    while (ready !== 1'b1) begin
      {decrypt, block} = 'bx;
      tick;
    end
  endtask

  initial begin
    $readmemh("cases.hex", cases);
    repeat (2) tick;
    rst = 0;
    for (c = 0; c < `CASES; c = c + 1) begin
      key = cases[c][2*BLOCK+:KEY];
      key_valid = 1;
      tick;
      await_ready;
      key = 'bx;
      for (n = 0; n < `BLOCKS; n = n + 1) begin
        await_ready;
        start = 1;
        decrypt = `PATTERN >> n;
        block = decrypt ? cases[c][0+:BLOCK] : cases[c][BLOCK+:BLOCK];
        sent_at[sent] = now;
        sent = sent + 1;
        tick;
      end
      {decrypt, block} = 'bx;
      while (received < sent) tick;
      tick;
    end
    $finish;
  end
endmodule
