; Serpent's constant.

PHI             equ     $9E3779B9               ; the golden ratio's fraction, in the key recurrence
