// Four layers of pseudo-Hadamard transforms with the shuffle between them, or the inverse.
module saferplus_linear #(
    parameter DIRECTION = `ENCRYPT
) (
    input  [127:0] x_i,
    output [127:0] y_o
);
  // The byte that each place receives, counting from 0, with place 0 on the right.
  localparam [63:0] SHUFFLE = 64'h3470_de9a_5612_fcb8;

  function [127:0] shuffled(input [127:0] x);
    integer place;
    begin
      shuffled = 0;
      for (place = 0; place < 16; place = place + 1)
        if (DIRECTION == `ENCRYPT) shuffled[8*place+:8] = x[8*SHUFFLE[4*place+:4]+:8];
        else shuffled[8*SHUFFLE[4*place+:4]+:8] = x[8*place+:8];
    end
  endfunction

  genvar l, n;
  for (l = 0; l < 4; l = l + 1) begin : layer
    wire [127:0] into, from;

    if (l == 0) begin : first
      assign into = x_i;
    end else begin : later
      assign into = shuffled(layer[l-1].from);
    end

    for (n = 0; n < 128; n = n + 16) begin : pair
      saferplus_pair #(DIRECTION) transform (.x_i(into[n+:16]), .y_o(from[n+:16]));
    end
  end

  assign y_o = layer[3].from;
endmodule
