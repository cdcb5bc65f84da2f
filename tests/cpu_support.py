"""Small 68HC05 programs, and the toy cipher with other firmware."""

import ciphermeter as cm
from asm_support import machine_with, statements
from ciphermeter import catalog
from ciphermeter.runner.plan import Selection, jobs_for
from ciphermeter.targets.registry import target
from toy_support import write_toy

ORIGIN = 0x300
TOY_LOOP = "ldx #7 / next: lda block,x / add key,x / sta block,x / decx / bpl next"
TOY_LOOP_CYCLES = 2 + 8 * (4 + 4 + 5 + 3 + 3)
TOY_MANIFEST = """\
format = 1
block_bits = 64
key_bits = 64
rounds = 1

[[c]]
name = "portable"
files = "toy.c"
targets = "host"

"""


def routine(folder, text):
    """Write a file whose third line starts the routine `run`."""
    path = folder / "routine.s"
    path.write_text(f"    org {ORIGIN}\nrun:\n{statements(text)}    rts\n")
    return path


def loaded(folder, text, **choices):
    return machine_with(cm.assemble(routine(folder, text), "hc05"), "hc05", **choices)


def toy(parent, code, variables="", entry='[[assembly]]\nfiles = "toy.s"', name="toy"):
    folder = write_toy(parent, name, f'{TOY_MANIFEST}{entry}\nname = "own"\ncpu = "hc05"\n')
    layout = "org RAM_START / key: rmb 8 / block: rmb 8" + (f" / {variables}" if variables else "")
    (folder / "toy.s").write_text(statements(f"{layout} / org ROM_START / {code}"))
    return folder


def job_of(cipher, options=None, **selection):
    values = {name: (value,) for name, value in (options or {}).items()}
    return jobs_for(catalog.load(cipher), Selection(targets=("hc05",), options=values, **selection))[0]


def figures_of(cipher, **options):
    return target("hc05").measure(job_of(cipher, options))
