`ifndef WORDS_VH
`define WORDS_VH

// Rotation of a named value of `bits` bits by a constant, from 1 to bits - 1.
`define ROL(bits, x, n) {x[(bits)-1-(n):0], x[(bits)-1:(bits)-(n)]}
`define ROR(bits, x, n) {x[(n)-1:0], x[(bits)-1:(n)]}

`endif
