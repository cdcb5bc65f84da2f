`ifndef ROTATOR_V
`define ROTATOR_V

// Rotates a word left. The count's lowest bit is used first, as it is the first to leave an adder.
(* component = "rotation" *)
module rotator (
    input  [31:0] x_i,
    input  [ 4:0] count_i,
    output [31:0] y_o
);
  wire [31:0] by_1 = count_i[0] ? {x_i[30:0], x_i[31]} : x_i;
  wire [31:0] by_2 = count_i[1] ? {by_1[29:0], by_1[31:30]} : by_1;
  wire [31:0] by_4 = count_i[2] ? {by_2[27:0], by_2[31:28]} : by_2;
  wire [31:0] by_8 = count_i[3] ? {by_4[23:0], by_4[31:24]} : by_4;

  assign y_o = count_i[4] ? {by_8[15:0], by_8[31:16]} : by_8;
endmodule

`endif
