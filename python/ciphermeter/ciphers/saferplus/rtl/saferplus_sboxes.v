// exp for the bytes that XOR_FIRST marks, and log for the others.
module saferplus_sboxes (
    input  [127:0] x_i,
    output [127:0] y_o
);
  wire [63:0] into_exp, into_log, from_exp, from_log;

  genvar n;
  for (n = 0; n < 8; n = n + 1) begin : pair
    localparam EXP_AT = 16 * n + 8 * (n % 2), LOG_AT = EXP_AT ^ 8;
    assign {into_exp[8*n+:8], into_log[8*n+:8]} = {x_i[EXP_AT+:8], x_i[LOG_AT+:8]};
    assign {y_o[EXP_AT+:8], y_o[LOG_AT+:8]} = {from_exp[8*n+:8], from_log[8*n+:8]};
  end

  sbox_layer #(8, `EXP, 8, `ENCRYPT) exps (.x_i(into_exp), .y_o(from_exp));
  sbox_layer #(8, `EXP, 8, `DECRYPT) logs (.x_i(into_log), .y_o(from_log));
endmodule
