"""The ASIC flow's time and memory on the paper's seven unrolled circuits, and how its timer scales.

The first part starts from an empty cache and uses two cores. Its elapsed time needs a quiet machine.
"""

import argparse
import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from ciphermeter import catalog
from ciphermeter._core.netlist import Netlist
from ciphermeter.runner.plan import Selection, jobs_for
from ciphermeter.targets.asic.synthesis import synthesise

CIPHERS = ("des", "tdes", "mars", "rc6", "rijndael", "serpent", "twofish")
MAX_SECONDS = 180
MAX_BYTES = 4e9
# About as many cells as an unrolled finalist has, and ten times that.
MULTIPLIERS = (125, 1250)
MAX_GROWTH_PER_CELL = 1.5

MANIFEST = """\
format = 1
name = "chain"
block_bits = 32
key_bits = 32
rounds = 1

[[verilog]]
name = "chain"
files = ["chain.v"]
top = "chain"
architecture = "unrolled"
operations = ["encrypt"]
ports = { clk_i = "" }
"""
CHAIN = """\
module product (input [31:0] a, b, output [31:0] y);
  assign y = a * b;
endmodule
module chain (input [31:0] key_i, block_i, output [31:0] block_o);
  wire [31:0] word [0:`LINKS];
  genvar i;
  for (i = 0; i < `LINKS; i = i + 1) begin : link
    product step (word[i], key_i, word[i+1]);
  end
  assign word[0] = block_i, block_o = word[`LINKS];
endmodule
"""


def resident_bytes(root: int) -> int:
    """The memory of a process and all its descendants."""
    listing = subprocess.check_output(["ps", "-A", "-o", "pid=", "-o", "ppid=", "-o", "rss="], text=True)
    processes = [tuple(map(int, line.split())) for line in listing.splitlines()]
    family = {root}
    while found := {pid for pid, parent, _ in processes if parent in family} - family:
        family |= found
    return sum(1024 * kibibytes for pid, _, kibibytes in processes if pid in family)


def from_cold() -> bool:
    command = [sys.executable, "-m", "ciphermeter", "measure", *CIPHERS, "-j", "2", "--target", "asic"]
    command += ["--implementation", "unrolled", "--key-bits", "64", "--key-bits", "128"]
    began, peak = time.monotonic(), 0
    with subprocess.Popen(command) as run:
        while run.poll() is None:
            peak = max(peak, resident_bytes(run.pid))
            time.sleep(0.25)
    seconds, usage = time.monotonic() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = usage.ru_utime + usage.ru_stime
    print(f"from cold: {seconds:.0f} s elapsed, {cpu:.0f} CPU seconds, {peak / 1e9:.2f} GB in all processes")
    return run.returncode == 0 and seconds < MAX_SECONDS and peak < MAX_BYTES


def chain(links: int) -> Netlist:
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "cipher.toml").write_text(MANIFEST)
        (folder / "chain.v").write_text(f"`define LINKS {links}\n{CHAIN}")
        (folder / "vectors.txt").write_text("00000001 12345678 12345678\n")
        (job,) = jobs_for(catalog.load(folder), Selection(targets=("asic",)))
        return synthesise(job).netlist


def timing_seconds(netlist: Netlist) -> float:
    began = time.process_time()
    netlist.time()
    return time.process_time() - began


def scaling() -> bool:
    netlists = [chain(links) for links in MULTIPLIERS]
    turns = [[timing_seconds(netlist) for netlist in netlists] for _ in range(7)]
    seconds = [median(times) for times in zip(*turns, strict=True)]
    for netlist, spent in zip(netlists, seconds, strict=True):
        print(f"{netlist.cells:,} cells are timed in {spent:.3f} CPU seconds")
    cells, work = netlists[1].cells / netlists[0].cells, seconds[1] / seconds[0]
    print(f"{cells:.1f} times the cells take {work:.1f} times as long")
    return work / cells < MAX_GROWTH_PER_CELL


def main() -> int:
    parts = {"cold": from_cold, "scaling": scaling}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    only = parser.parse_args().only
    with TemporaryDirectory() as cache:
        os.environ["CIPHERMETER_CACHE"] = cache
        met = [part() for name, part in parts.items() if only in (None, name)]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
