// One step of the schedule: a quarter of the key goes through f, and is added to f of the running value.
module e2_key_stir (
    input  [63:0] quarter_i,
    input  [63:0] running_i,
    output [63:0] quarter_o,
    output [63:0] running_o
);
  wire [63:0] from_quarter, from_running, mixed;

  e2_sboxes quarter_layer (.x_i(quarter_i), .y_o(from_quarter));
  e2_linear quarter_mix (.x_i(from_quarter), .y_o(quarter_o));
  e2_sboxes running_layer (.x_i(running_i), .y_o(from_running));
  e2_linear running_mix (.x_i(from_running), .y_o(mixed));

  assign running_o = mixed ^ quarter_o;
endmodule
