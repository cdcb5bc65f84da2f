"""Our SIMD tier against Crypto++, Botan, libgcrypt, Nettle and OpenSSL, on 16 KiB of independent blocks.

python benchmarks/peers/simd.py [CIPHER...] [--newer-gcrypt LIBRARY] [--cc CC] [--seconds S] [--all]

It needs x86-64 Linux, prints the table of docs/simd.md, and exits with 1 if a ratio falls short of its aim.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from building import build_ours, build_race

from ciphermeter import catalog
from ciphermeter.catalog.model import CImplementation, Cipher
from ciphermeter.errors import Unavailable

AIMS_WITH_AVX512 = {"rijndael": 1, "serpent": 3, "twofish": 3, "mars": 3, "rc6": 10, "des": 10, "tdes": 10}
WIDTHS = {512: "AVX-512", 256: "AVX2"}
OPENSSL_WITHOUT_AVX512 = ":~0xd0230000"
HEADINGS = ("vectors", "cipher", "key", "encrypt", "decrypt", "fastest peer", "its figure", "ratio", "aim")


@dataclass(frozen=True, order=True)
class Timing:
    cycles_per_byte: float
    runner: str
    mode: str


@dataclass(frozen=True)
class Race:
    vector_bits: int
    cipher: Cipher
    key_bits: int
    timings: list[Timing]

    def of(self, runner: str) -> list[float]:
        return [timing.cycles_per_byte for timing in self.timings if timing.runner == runner]

    @property
    def peers(self) -> list[Timing]:
        return sorted(timing for timing in self.timings if timing.runner not in ("ours", "limit"))

    @property
    def ratio(self) -> float:
        """The fastest peer in either direction, over the slower of ours."""
        return self.peers[0].cycles_per_byte / max(self.of("ours"))

    @property
    def aim(self) -> int:
        return AIMS_WITH_AVX512[self.cipher.name] if self.vector_bits == 512 else 1

    @property
    def cells(self) -> list[str]:
        peer = self.peers[0]
        return [
            *(WIDTHS[self.vector_bits], self.cipher.title, str(self.key_bits)),
            *(f"{figure:#.3g}" for figure in self.of("ours")),
            *(f"{peer.runner}, {peer.mode}", f"{peer.cycles_per_byte:#.3g}", f"{self.ratio:#.3g}"),
            f"{self.aim}{'' if self.ratio >= self.aim else ', missed'}",
        ]


def entries(cipher: Cipher, vector_bits: int, cc: str) -> Iterator[object]:
    """Give the program's arguments for each key size, or nothing if this CPU cannot run that width."""
    name = next(
        each.name
        for each in cipher.implementations
        if isinstance(each, CImplementation) and each.defines.get("VECTOR_BITS") == vector_bits
    )
    try:
        for key_bits in cipher.key_bits:
            library = build_ours(cipher, name, key_bits, cc)
            rounds = cipher.rounds[cipher.block_bits][key_bits]
            yield from (cipher.name, key_bits // 8, cipher.block_bits // 8, rounds, library)
    except Unavailable as reason:
        print(f"skipped: {cipher.name} {name}: {reason}", file=sys.stderr)


def race_all(program: Path, vector_bits: int, arguments: argparse.Namespace) -> list[Race]:
    ciphers = {name: catalog.load(name) for name in arguments.ciphers or AIMS_WITH_AVX512}
    field = [word for cipher in ciphers.values() for word in entries(cipher, vector_bits, arguments.cc)]
    if not field:
        return []
    command = [program, vector_bits, arguments.newer_gcrypt or "-", arguments.seconds, *field]
    environment = os.environ | ({"OPENSSL_ia32cap": OPENSSL_WITHOUT_AVX512} if vector_bits < 512 else {})
    done = subprocess.run([str(word) for word in command], env=environment, stdout=subprocess.PIPE, text=True)
    if done.returncode:
        sys.exit("the race did not finish")
    timings = defaultdict(list)
    for line in done.stdout.splitlines():
        name, key_bits, runner, mode, figure = line.split("\t")
        timings[name, int(key_bits)].append(Timing(float(figure), runner, mode))
    return [Race(vector_bits, ciphers[name], key_bits, found) for (name, key_bits), found in timings.items()]


def print_table(races: list[Race]) -> None:
    print(f"| {' | '.join(HEADINGS)} |\n{'|---' * len(HEADINGS)}|")
    for race in races:
        print(f"| {' | '.join(race.cells)} |")
    print(f"\nPeers: {', '.join(sorted({peer.runner for race in races for peer in race.peers}))}.")
    for vector_bits, title in WIDTHS.items():
        excesses = [
            f"{max(race.of('ours')) / limit - 1:.1%} ({race.key_bits}-bit key, limit {limit:#.3g})"
            for race in races
            for limit in race.of("limit")
            if race.vector_bits == vector_bits
        ]
        if excesses:
            print(f"Rijndael's time above the AES units' limit, with {title}: {', '.join(excesses)}.")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("ciphers", nargs="*", help=f"of {', '.join(AIMS_WITH_AVX512)}")
    parser.add_argument("--newer-gcrypt", metavar="LIBRARY", help="a second libgcrypt.so, as a further peer")
    parser.add_argument("--cc", default="cc")
    parser.add_argument("--seconds", type=float, default=15, help="for each width of vector")
    parser.add_argument("--all", action="store_true", help="also list every peer and mode")
    arguments = parser.parse_args()
    if unknown := set(arguments.ciphers) - set(AIMS_WITH_AVX512):
        parser.error(f"there is no race for {', '.join(sorted(unknown))}")
    with tempfile.TemporaryDirectory() as folder:
        program = build_race("simd", Path(folder))
        races = [race for vector_bits in WIDTHS for race in race_all(program, vector_bits, arguments)]
    print_table(races)
    for race in races if arguments.all else ():
        print("\n" + " ".join(race.cells[:3]))
        for timing in sorted(race.timings):
            print(f"{timing.cycles_per_byte:9.4f}  {timing.runner}, {timing.mode}")
    return 0 if races and all(race.ratio >= race.aim for race in races) else 1


if __name__ == "__main__":
    sys.exit(main())
