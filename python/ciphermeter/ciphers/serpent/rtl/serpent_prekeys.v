// Moves a window of eight prekeys on by four, to end with those of subkey number_i, or takes that move back.
// The oldest word is the least significant.
(* component = "linear" *)
module serpent_prekeys #(
    parameter BACKWARD = 0
) (
    input  [  5:0] number_i,
    input  [255:0] window_i,
    output [255:0] window_o
);
  localparam [31:0] PHI = 32'h9e3779b9;

  function [255:0] moved(input [5:0] number, input [255:0] window);
    integer n;
    reg [31:0] word;
    begin
      moved = window;
      for (n = 0; n < 4; n = n + 1)
        if (BACKWARD) begin
          word = moved[224+:32];
          word = `ROR(32, word, 11) ^ moved[192+:32] ^ moved[128+:32] ^ PHI ^ {24'd0, number, ~n[1:0]};
          moved = {moved[223:0], word ^ moved[64+:32]};
        end else begin
          word = moved[0+:32] ^ moved[96+:32] ^ moved[160+:32]
               ^ PHI ^ {24'd0, number, n[1:0]} ^ moved[224+:32];
          moved = {`ROL(32, word, 11), moved[255:32]};
        end
    end
  endfunction

  assign window_o = moved(number_i, window_i);
endmodule
