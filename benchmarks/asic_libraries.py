"""Measures circuits on several cell libraries with no wire load: the ranking, and the model's calibration.

The model, at its typical corner, is compared with the first library. Exits with 1 if it is off by over 15%.
"""

import argparse
import sys

from ciphermeter import catalog
from ciphermeter.catalog.model import usual_size
from ciphermeter.runner.plan import Selection, jobs_for
from ciphermeter.targets.asic import ASIC
from ciphermeter.targets.base import Figures

CIPHERS = ("des", "tdes", "rijndael", "serpent", "twofish", "rc6", "mars")
TOLERANCE = 0.15


def measure(name: str, implementation: str, library: str) -> Figures:
    cipher = catalog.load(name)
    selection = Selection(
        targets=("asic",),
        implementations=(implementation,),
        key_bits=(usual_size(cipher.key_bits),),
        options={"library": (library,), "corner": ("typical",), "wire_load": (0,)},
    )
    (job,) = jobs_for(cipher, selection)
    figures = ASIC.measure(job)
    path = (f"{kind} {part['ns']:.1f} ({part['count']})" for kind, part in figures["path_breakdown"].items())
    row = f"{name} {implementation} on {job.options['library']}"
    print(f"{row}: {figures['gates']:,} gates, {figures['critical_path_ns']} ns: {', '.join(path)}")
    return figures


def compare(implementation: str, libraries: list[str]) -> float:
    """Give the model's worst error."""
    worst = 0.0
    speeds: dict[str, dict[str, float]] = {library: {} for library in ("model", *libraries)}
    for cipher in CIPHERS:
        rows = {library: measure(cipher, implementation, library) for library in speeds}
        for library, figures in rows.items():
            speeds[library][cipher] = figures["throughput_mbps"]
        area, delay = (rows["model"][f] / rows[libraries[0]][f] - 1 for f in ("gates", "critical_path_ns"))
        print(f"    the model is off by {area:+.1%} in area and {delay:+.1%} in delay", flush=True)
        worst = max(worst, abs(area), abs(delay))
    for library, speed in speeds.items():
        ranking = sorted(speed, key=speed.__getitem__, reverse=True)
        print(f"{implementation} on {library}, fastest first: {', '.join(ranking)}")
    return worst


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("libraries", nargs="+", help="Liberty files, osu035 first")
    libraries = parser.parse_args().libraries
    worst = max(compare(name, libraries) for name in ("unrolled", "iterative", "pipelined"))
    print(f"the model's worst error is {worst:.1%}")
    return int(worst > TOLERANCE)


if __name__ == "__main__":
    sys.exit(main())
