"""What a block cipher costs on a smart card, in silicon and on a PC."""
