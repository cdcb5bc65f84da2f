"""XTEA behind each of the three C interfaces, as a base in which tests plant faults."""

from dataclasses import replace

import pytest

from ciphermeter import catalog
from ciphermeter.errors import Failure
from ciphermeter.runner.plan import Selection, jobs_for
from ciphermeter.targets.host import HOST
from support import write_files

KEY, PLAINTEXT, CIPHERTEXT = "000102030405060708090a0b0c0d0e0f", "4142434445464748", "497df3d072612cb5"

CORE = """\
typedef unsigned int word;
static word load(const unsigned char *p) { return (word)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3]; }
static void store(unsigned char *p, word x) { p[0] = x >> 24; p[1] = x >> 16; p[2] = x >> 8; p[3] = x; }
static void expand(word *k, const unsigned char *key) {
    word sum = 0;
    for (int i = 0; i < 64; i += 2) {
        k[i] = sum + load(key + 4 * (sum & 3));
        sum += 0x9E3779B9U;
        k[i + 1] = sum + load(key + 4 * (sum >> 11 & 3));
    }
}
#define MIX(x) ((x << 4 ^ x >> 5) + x)
static void forward(const word *k, const unsigned char *in, unsigned char *out) {
    word a = load(in), b = load(in + 4);
    for (int i = 0; i < 64; i += 2) { a += MIX(b) ^ k[i]; b += MIX(a) ^ k[i + 1]; }
    store(out, a); store(out + 4, b);
}
static void backward(const word *k, const unsigned char *in, unsigned char *out) {
    word a = load(in), b = load(in + 4);
    for (int i = 62; i >= 0; i -= 2) { b -= MIX(a) ^ k[i + 1]; a -= MIX(b) ^ k[i]; }
    store(out, a); store(out + 4, b);
}
"""

OURS = f"""\
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "ciphermeter.h"
{CORE}\
struct cm_schedule {{ word k[64]; }};
CM_SCHEDULE_SIZE;
void cm_setup_encrypt(struct cm_schedule *s, const uint8_t *key) {{
    expand(s->k, key);
}}
void cm_setup_decrypt(struct cm_schedule *s, const uint8_t *key) {{ cm_setup_encrypt(s, key); }}
void cm_encrypt(const struct cm_schedule *s, const uint8_t *in, uint8_t *out) {{
    forward(s->k, in, out);
}}
void cm_decrypt(const struct cm_schedule *s, const uint8_t *in, uint8_t *out) {{
    backward(s->k, in, out);
}}
"""
SETUP, ENCRYPT, DECRYPT = "expand(s->k, key);", "forward(s->k, in, out);", "backward(s->k, in, out);"

NIST_HEADER = """\
#define TRUE 1
#define MAX_KEY_SIZE 64
#define r 32
typedef unsigned char BYTE;
typedef struct { BYTE direction; int keyLen; char keyMaterial[65]; /*key*/ unsigned long k[64]; } keyInstance;
typedef struct { BYTE mode; BYTE IV[16]; /*cipher*/ } cipherInstance;
int makeKey(keyInstance *key, BYTE direction, int keyLen, char *keyMaterial);
int cipherInit(cipherInstance *cipher, BYTE mode, char *IV);
int blockEncrypt(cipherInstance *cipher, keyInstance *key, BYTE *input, int inputLen, BYTE *outBuffer);
int blockDecrypt(cipherInstance *cipher, keyInstance *key, BYTE *input, int inputLen, BYTE *outBuffer);
"""

NIST = f"""\
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "aes.h"
{CORE}\
static int tables_built;
int cipherInit(cipherInstance *c, BYTE mode, char *IV) {{ c->mode = mode; tables_built = 1; return TRUE; }}
int makeKey(keyInstance *key, BYTE direction, int keyLen, char *hex) {{
    BYTE bytes[16], *new = bytes;
    if (keyLen != 128 || strlen(hex) != 32 || !tables_built) return -2;
    for (int i = 0; i < 16; i++) sscanf(hex + 2 * i, "%2hhx", &new[i]);
    key->direction = direction;
    expand((word *)key->k, bytes);
    return TRUE; /*makeKey*/
}}
int blockEncrypt(cipherInstance *c, keyInstance *key, BYTE *in, int length, BYTE *out) {{
    if (c->mode != 1 || key->direction != 0) return -5;
    for (int i = 0; i < length / 8; i += 8) forward((word *)key->k, in + i, out + i);
    return length;
}}
int blockDecrypt(cipherInstance *c, keyInstance *key, BYTE *in, int length, BYTE *out) {{
    if (c->mode != 1 || key->direction != 1) return -5;
    for (int i = 0; i < length / 8; i += 8) backward((word *)key->k, in + i, out + i);
    return length;
}}
int main(void) {{ return 0; }}
"""


def changed(text, *changes):
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    return text


def write_folder(parent, files, entry):
    manifest = f'format = 1\nblock_bits = 64\nkey_bits = 128\nrounds = 32\n[[c]]\nname = "mine"\n{entry}\n'
    vectors = f"{KEY} {PLAINTEXT} {CIPHERTEXT}\n"
    return write_files(parent / "my xtéa", {"cipher.toml": manifest, "vectors.txt": vectors, **files})


def ours(parent, *changes, entry=""):
    return write_folder(parent, {"xtea.c": changed(OURS, *changes)}, f'files = "xtea.c"\n{entry}')


def nist(parent, *changes, header=(), entry=""):
    """A submission as DOS left it: names in capitals, includes in lower case, CR LF."""
    files = {
        "XTEA.C": changed(NIST, *changes).replace("\n", "\r\n") + "\x1a",
        "AES.H": changed(NIST_HEADER, *header),
    }
    return write_folder(parent, files, f'interface = "nist"\nfiles = "XTEA.C"\nheader = "AES.H"\n{entry}')


def job_of(cipher, operation="encrypt", selection=Selection(), **options):  # noqa: B008
    options = {name: (value,) for name, value in {"deep_checks": False, **options}.items()}
    selection = replace(selection, targets=("host",), operations=(operation,), options=options)
    return jobs_for(catalog.load(cipher), selection)[0]


def notes_of(job):
    with HOST.open(job) as engine:
        return "\n".join(engine.notes)


def failure_of(job):
    with pytest.raises(Failure) as caught:
        HOST.open(job)
    return str(caught.value)
