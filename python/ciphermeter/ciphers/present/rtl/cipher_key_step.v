// The walk is the key register: turned, then its top through the S-box and the round's number added, or all
// that taken back.
module cipher_key_step
`include "rtl/headers/key_step.vh"

  localparam TOP = KEY_BITS == 80 ? 4 : 8, COUNTER = KEY_BITS == 80 ? 15 : 62;

  wire [KEY_BITS-1:0] turned = `ROL(KEY_BITS, walk_i, 61);
  wire [KEY_BITS-TOP-1:0] number = {{KEY_BITS - TOP - 5{1'b0}}, round[4:0] + 5'd1} << COUNTER;
  wire [TOP-1:0] top, old_top;

  sbox_layer #(4, `SBOX, TOP / 4, `ENCRYPT) onward (.x_i(turned[KEY_BITS-1-:TOP]), .y_o(top));
  sbox_layer #(4, `SBOX, TOP / 4, `DECRYPT) back (.x_i(walk_i[KEY_BITS-1-:TOP]), .y_o(old_top));

  wire [KEY_BITS-1:0] undone = {old_top, walk_i[KEY_BITS-TOP-1:0] ^ number};

  assign walk_o = decrypt ? `ROR(KEY_BITS, undone, 61) : {top, turned[KEY_BITS-TOP-1:0] ^ number};
  assign subkey_o = walk_i[KEY_BITS-1-:64];
endmodule
