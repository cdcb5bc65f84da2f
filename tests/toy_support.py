"""A toy cipher folder, small enough to measure hundreds of times: each byte is added to its key byte."""

KEY, PLAINTEXT, CIPHERTEXT = "0102030405060708", "1020304050607080", "1122334455667788"

MANIFEST = """\
format = 1
block_bits = 64
key_bits = 64
rounds = 1

[other_rounds]
most = 4

[[c]]
name = "portable"
files = "toy.c"
targets = "host"

[[assembly]]
name = "loop"
cpu = "hc05"
files = "toy.s"
parameters = { NOPS = [0, 1, 2] }
"""

C = """\
#include "ciphermeter.h"
struct cm_schedule { uint8_t key[8]; };
CM_SCHEDULE_SIZE;
void cm_setup_encrypt(struct cm_schedule *s, const uint8_t *key) {
    for (int i = 0; i < 8; i++) s->key[i] = key[i];
}
void cm_setup_decrypt(struct cm_schedule *s, const uint8_t *key) { cm_setup_encrypt(s, key); }
void cm_encrypt(const struct cm_schedule *s, const uint8_t *in, uint8_t *out) {
    for (int i = 0; i < 8; i++) out[i] = (uint8_t)(in[i] + CM_ROUNDS * s->key[i]);
}
void cm_decrypt(const struct cm_schedule *s, const uint8_t *in, uint8_t *out) {
    for (int i = 0; i < 8; i++) out[i] = (uint8_t)(in[i] - CM_ROUNDS * s->key[i]);
}
"""

ASSEMBLY = """\
        org RAM_START
key     rmb 8
block   rmb 8
        org ROM_START
run     ldx #7
next    lda block,x
        add key,x
        sta block,x
        decx
        bpl next
        rept NOPS
        nop
        endr
        include "ending.inc"
"""


def write_toy(parent, name="toy", manifest=MANIFEST):
    folder = parent / name
    folder.mkdir()
    (folder / "cipher.toml").write_text(manifest)
    (folder / "vectors.txt").write_text(f"{KEY} {PLAINTEXT} {CIPHERTEXT}\n")
    (folder / "toy.c").write_text(C)
    (folder / "toy.s").write_text(ASSEMBLY)
    (folder / "ending.inc").write_text("        rts\n")
    return folder


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))
