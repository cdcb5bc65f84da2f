// The walk is the halves C and D of each key, with the first key as the least significant.
module cipher_key_entry
`include "rtl/headers/key_entry.vh"

  localparam [7*56-1:0] PC1 = {
    7'd57, 7'd49, 7'd41, 7'd33, 7'd25, 7'd17, 7'd09,
    7'd01, 7'd58, 7'd50, 7'd42, 7'd34, 7'd26, 7'd18,
    7'd10, 7'd02, 7'd59, 7'd51, 7'd43, 7'd35, 7'd27,
    7'd19, 7'd11, 7'd03, 7'd60, 7'd52, 7'd44, 7'd36,
    7'd63, 7'd55, 7'd47, 7'd39, 7'd31, 7'd23, 7'd15,
    7'd07, 7'd62, 7'd54, 7'd46, 7'd38, 7'd30, 7'd22,
    7'd14, 7'd06, 7'd61, 7'd53, 7'd45, 7'd37, 7'd29,
    7'd21, 7'd13, 7'd05, 7'd28, 7'd20, 7'd12, 7'd04
  };

  genvar n;
  for (n = 0; n < `KEYS; n = n + 1) begin : key
    des_select #(64, 56, PC1) choose (.x_i(key_i[KEY_BITS-1-64*n-:64]), .y_o(walk_o[56*n+:56]));
  end
endmodule
