"""Our portable C against the plain code of Crypto++, Botan, libgcrypt and Nettle, on one dependent block.

python benchmarks/peers/portable.py [CIPHER...] [--cc CC] [--seconds S]

It needs an x86-64 machine. It exits with 1 if we take over 1.15 times as long as the fastest peer.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from building import build_ours, build_race

from ciphermeter import catalog
from ciphermeter.catalog.model import Cipher

LIMIT = 1.15
CIPHERS = "rijndael rc6 mars serpent twofish cast256 des tdes misty1 sha1 speck64 speck128 simon64 simon128"


def race(program: Path, cipher: Cipher, key_bits: int, library: Path, seconds: float) -> bool:
    """Print a line for each operation, and return whether all are within the limit."""
    command = [program, cipher.name, key_bits // 8, cipher.block_bits // 8, library, seconds]
    environment = {**os.environ, "NETTLE_FAT_OVERRIDE": "none"}
    output = subprocess.check_output([str(word) for word in command], env=environment, text=True)
    figures: dict[str, dict[str, str]] = defaultdict(dict)
    for line in output.splitlines():
        operation, runner, figure = line.split("\t")
        figures[operation][runner] = figure
    within = True
    for operation, runners in figures.items():
        ours = float(runners.pop("ours"))
        times = [float(figure) for figure in runners.values() if figure != "differs"]
        ratio = ours / min(times) if times else float("nan")
        within &= ratio <= LIMIT
        peers = ", ".join(
            f"{name} {f if f == 'differs' else round(float(f), 1)}" for name, f in runners.items()
        )
        print(f"{cipher.name:9} {key_bits:3} {operation:8} {ratio:5.2f}   ns: ours {ours:.1f}, {peers}")
    return within


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("ciphers", nargs="*", default=CIPHERS.split())
    parser.add_argument("--cc", default="cc")
    parser.add_argument("--seconds", type=float, default=0.3, help="for each line")
    arguments = parser.parse_args()
    within = True
    with tempfile.TemporaryDirectory() as folder:
        program = build_race("portable", Path(folder))
        for cipher in map(catalog.load, arguments.ciphers):
            for key_bits in cipher.key_bits:
                library = build_ours(cipher, "portable", key_bits, arguments.cc)
                within &= race(program, cipher, key_bits, library, arguments.seconds)
    return 0 if within else 1


if __name__ == "__main__":
    sys.exit(main())
