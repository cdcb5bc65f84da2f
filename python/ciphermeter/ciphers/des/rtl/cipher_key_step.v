// Turns the halves of the key that is in use. The middle stage of Triple DES runs against the others.
module cipher_key_step
`include "rtl/headers/key_step.vh"

  localparam [7*48-1:0] PC2 = {
    7'd14, 7'd17, 7'd11, 7'd24, 7'd01, 7'd05, 7'd03, 7'd28,
    7'd15, 7'd06, 7'd21, 7'd10, 7'd23, 7'd19, 7'd12, 7'd04,
    7'd26, 7'd08, 7'd16, 7'd07, 7'd27, 7'd20, 7'd13, 7'd02,
    7'd41, 7'd52, 7'd31, 7'd37, 7'd47, 7'd55, 7'd30, 7'd40,
    7'd51, 7'd45, 7'd33, 7'd48, 7'd44, 7'd49, 7'd39, 7'd56,
    7'd34, 7'd53, 7'd46, 7'd42, 7'd50, 7'd36, 7'd29, 7'd32
  };

  wire [1:0] stage = `ROUNDS > 16 ? round[5:4] : 2'd0;
  wire middle = stage == 1;
  wire backward = decrypt ^ middle;
  wire [3:0] number = round[3:0] ^ {4{middle}};
  wire by_one = number == 0 || number == 1 || number == 8 || number == 15;

  wire [1:0] in_use = `KEYS == 2 && stage == 2 ? 2'd0 : stage;
  wire [55:0] halves = walk_i[56*in_use+:56];
  wire [55:0] turned_left, turned_right;

  genvar n;
  for (n = 0; n < 2; n = n + 1) begin : half
    wire [27:0] x = halves[28*n+:28];
    assign turned_left[28*n+:28]  = by_one ? `ROL(28, x, 1) : `ROL(28, x, 2);
    assign turned_right[28*n+:28] = by_one ? `ROR(28, x, 1) : `ROR(28, x, 2);
  end

  for (n = 0; n < `KEYS; n = n + 1) begin : key
    assign walk_o[56*n+:56] = in_use != n ? walk_i[56*n+:56] : backward ? turned_right : turned_left;
  end

  des_select #(56, 48, PC2) choose (.x_i(backward ? halves : turned_left), .y_o(subkey_o));
endmodule
