// The mixing inside each row. TYPE is as for crypton_pi.
module crypton_phi #(
    parameter TYPE = 2
) (
    input          type_i,
    input  [127:0] x_i,
    output [127:0] y_o
);
  wire [127:0] transposed, mixed;

  crypton_tau way_in (.x_i(x_i), .y_o(transposed));
  crypton_pi #(TYPE) pi (.type_i(type_i), .x_i(transposed), .y_o(mixed));
  crypton_tau way_out (.x_i(mixed), .y_o(y_o));
endmodule
