// From one subkey to the next, the ring of bytes moves down by one and each byte turns left by 3 bits.
// A subkey is the lowest 16 bytes plus its bias.
module cipher_key_step
`include "rtl/headers/key_step.vh"

  localparam BYTES = KEY_BITS / 8 + 1;

  function [8*BYTES-1:0] moved(input [8*BYTES-1:0] ring, input integer steps);
    integer n;
    reg [15:0] twice;
    for (n = 0; n < BYTES; n = n + 1) begin
      twice = {2{ring[8*((n+steps+BYTES)%BYTES)+:8]}};
      moved[8*n+:8] = twice[15-(3*steps+8)%8-:8];
    end
  endfunction

  // The biases of a step's two subkeys. Subkey 1 has none, and there is no subkey 0.
  function [255:0] biases(input [2047:0] exp, input integer step_number);
    integer n, number;
    reg [7:0] bias;
    for (n = 0; n < 32; n = n + 1) begin
      number = 2 * step_number + n / 16;
      bias = exp[2047-8*((17*number+n%16+1)%256)-:8];
      biases[8*n+:8] = number < 2 ? 8'd0 : number < 18 ? exp[2047-8*bias-:8] : bias;
    end
  endfunction

  wire [8*BYTES-1:0] behind = moved(walk_i, -2);
  wire [8*BYTES-1:0] odd = decrypt ? behind : walk_i;
  wire [8*BYTES-1:0] even = moved(odd, -1);
  wire [255:0] bias;
  wire unused = &even[8*BYTES-1:128];

  genvar s;
  if (KNOWN[4:0] == 31) begin : fixed
    localparam [255:0] BIAS = biases(`EXP, POSITION);
    assign bias = BIAS;
  end else begin : open
    wire [255:0] of_step[0:LAST];
    for (s = 0; s <= LAST; s = s + 1) begin : entry
      localparam [255:0] BIAS = biases(`EXP, s);
      assign of_step[s] = BIAS;
    end
    assign bias = of_step[round[$clog2(LAST+1)-1:0]];
  end

  saferplus_keying even_key (.x_i(even[127:0]), .key_i(bias[127:0]), .y_o(subkey_o[127:0]));
  saferplus_keying odd_key (.x_i(odd[127:0]), .key_i(bias[255:128]), .y_o(subkey_o[255:128]));

  assign walk_o = decrypt ? behind : moved(walk_i, 2);
endmodule
