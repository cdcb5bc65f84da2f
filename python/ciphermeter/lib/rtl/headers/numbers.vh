// What a round or key step is doing. These are constants as far as its place allows, so a choice that is
// written in terms of them costs gates only where it is really open. Rounds count from 0.
  localparam integer MIRROR = `ROUNDS - 1 - POSITION;
  localparam integer LAST = `ROUNDS - 1;
  localparam [6:0] FORWARD_PLACE = POSITION[6:0] & KNOWN, BACKWARD_PLACE = MIRROR[6:0] & KNOWN;

  wire       decrypt = DIRECTION == `BOTH ? decrypt_i : DIRECTION == `DECRYPT;
  wire [6:0] forward_round = round_i & ~KNOWN | FORWARD_PLACE;  // the round done, if encrypting
  wire [6:0] backward_round = round_i & ~KNOWN | BACKWARD_PLACE;  // the round undone, if decrypting
  wire [6:0] round = decrypt ? backward_round : forward_round;
  wire [6:0] position = decrypt ? LAST[6:0] - backward_round : forward_round;
