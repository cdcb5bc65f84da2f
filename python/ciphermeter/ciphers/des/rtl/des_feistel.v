// left ^ f(right, subkey)
module des_feistel (
    input  [31:0] left_i,
    input  [31:0] right_i,
    input  [47:0] subkey_i,
    output [31:0] y_o
);
  // S1 to S8, each as its four rows.
  localparam [2047:0] SBOXES = {
    256'he4d12fb83a6c5907_0f74e2d1a6cb9538_41e8d62bfc973a50_fc8249175b3ea06d,
    256'hf18e6b34972dc05a_3d47f28ec01a69b5_0e7ba4d158c6932f_d8a13f42b67c05e9,
    256'ha09e63f51dc7b428_d709346a285ecbf1_d6498f30b12c5ae7_1ad069874fe3b52c,
    256'h7de3069a1285bc4f_d8b56f03472c1ae9_a690cb7df13e5284_3f06a1d8945bc72e,
    256'h2c417ab6853fd0e9_eb2c47d150fa3986_421bad78f9c5630e_b8c71e2d6f09a453,
    256'hc1af92680d34e75b_af427c9561de0b38_9ef528c3704a1db6_432c95fabe17608d,
    256'h4b2ef08d3c975a61_d0b7491ae35c2f86_14bdc37eaf680592_6bd814a7950fe23c,
    256'hd2846fb1a93e50c7_1fd8a374c56b0e92_7b419ce206adf358_21e74a8dfc90356b
  };
  localparam [7*32-1:0] P = {
    7'd16, 7'd07, 7'd20, 7'd21, 7'd29, 7'd12, 7'd28, 7'd17,
    7'd01, 7'd15, 7'd23, 7'd26, 7'd05, 7'd18, 7'd31, 7'd10,
    7'd02, 7'd08, 7'd24, 7'd14, 7'd32, 7'd27, 7'd03, 7'd09,
    7'd19, 7'd13, 7'd30, 7'd06, 7'd22, 7'd11, 7'd04, 7'd25
  };

  // The expansion gives each box its four bits and their two neighbours.
  wire [33:0] ring = {right_i[0], right_i, right_i[31]};
  wire [31:0] substituted, permuted;

  genvar n;
  for (n = 0; n < 8; n = n + 1) begin : box
    wire [5:0] x = ring[4*n+:6] ^ subkey_i[6*n+:6];
    lookup #(6, 4, SBOXES[256*n+:256]) sbox (.x_i({x[5], x[0], x[4:1]}), .y_o(substituted[4*n+:4]));
  end

  des_select #(32, 32, P) permute (.x_i(substituted), .y_o(permuted));

  assign y_o = left_i ^ permuted;
endmodule
