"""32-bit words as Python's integers, and MARS's key schedule as its specification has it."""

import random
import re

from support import CIPHERS

MASK = 0xFFFFFFFF
EDGES = (0, 1, 0x80, 0xFF, 0xFFFF, 0x00FF00FF, 0x7FFFFFFF, 0x80000000, 0xFFFFFF00, MASK)


def rol(word, count):
    count %= 32
    return (word << count | word >> 32 - count) & MASK


def word_pairs(count):
    chance = random.Random(count)
    return [(chance.getrandbits(32), chance.getrandbits(32)) for _ in range(count)]


def sliced(nibble):
    """The word that has a byte of ones for each bit that is set."""
    return sum(0xFF << 8 * bit for bit in range(4) if nibble >> bit & 1)


def words_in(cipher):
    source = (CIPHERS / cipher / "constants.inc").read_text()
    return [int(digits, 16) for digits in re.findall(r"\$(\w{8})", source)]


# MARS's fix-up changes a subkey for about one key in three, and its bit 31 for one in 128.

SBOX = words_in("mars")


def run_mask(word, version):
    bits = f"{word:032b}"
    inside = re.sub("0{10,}|1{10,}", lambda run: "-" + "x" * (len(run[0]) - 2) + "-", bits)
    top = version == 1998 and bits.startswith("0" * 10)
    return int(re.sub("[^x]", "0", inside).replace("x", "1"), 2) & ~3 | top << 31


def raw_subkeys(key, version):
    """The specification's schedule, up to the fix-up."""
    k = [int.from_bytes(key[i : i + 4], "little") for i in range(0, len(key), 4)]

    def stir(t, order):
        for i in order:
            t[i] = rol(t[i] + SBOX[t[i - 1] % 512] & MASK, 9)

    if version == 1998:
        t = SBOX[:7]
        for i in range(39):
            t.append(rol(t[-7] ^ t[-2], 3) ^ k[i % len(k)] ^ i)
        t = [*t[7:], len(k)]
        stir(t, [*range(1, 40), 0] * 7)
        return [t[23 * j % 40] for j in range(40)]
    t, subkeys = [*k, len(k), *[0] * (14 - len(k))], []
    for j in range(4):
        for i in range(15):
            t[i] ^= rol(t[i - 7] ^ t[i - 2], 3) ^ 4 * i + j
        stir(t, [*range(15)] * 4)
        subkeys += [t[4 * i % 15] for i in range(10)]
    return subkeys


def fix_up_changes(subkeys, version):
    """What the fix-up XORs into each multiplier, apart from setting its two low bits."""
    return {
        i: run_mask(subkeys[i] | 3, version)
        & rol(SBOX[265 + subkeys[i] % 4], subkeys[i + 3 if version == 1998 else i - 1])
        for i in range(5, 36, 2)
    }


def triggering_keys(version):
    """Keys that between them change all 16 multipliers, and one on which the rule for bit 31 decides."""
    chance, found = random.Random(128), {}
    while len(found) < 17:
        key = chance.randbytes(16)
        subkeys = raw_subkeys(key, version)
        for i, change in fix_up_changes(subkeys, version).items():
            count = subkeys[i + 3 if version == 1998 else i - 1]
            if change:
                found.setdefault(i, key)
            if subkeys[i] < 1 << 22 and rol(SBOX[265 + subkeys[i] % 4], count) >> 31:
                found.setdefault("bit 31", key)
    return sorted(set(found.values()))


def triggering_cases(version, blocks_a_key):
    chance = random.Random(1)
    return [(key, chance.randbytes(16)) for key in triggering_keys(version) for _ in range(blocks_a_key)]
