"""Z80 programs in a bare machine."""

import ciphermeter as cm
from asm_support import machine_with, statements

ORIGIN = 0x100
COPROCESSOR = '    include "z80/coprocessor.inc"\n'
CRAM_START = 0xFE00


def source(folder, text, cpu="z80"):
    path = folder / "routine.s"
    header = f"CRAM_START equ {CRAM_START}\n{COPROCESSOR}" if cpu == "z80-cop" else ""
    path.write_text(f"{header}    org {ORIGIN}\nrun:\n{statements(text)}    ret\n")
    return path


def loaded(folder, text, cpu="z80", **options):
    return machine_with(cm.assemble(source(folder, text, cpu), "z80"), cpu, **options)
