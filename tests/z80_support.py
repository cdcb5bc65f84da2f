"""Z80 programs in a bare machine, and a toy cipher for the two Z80 targets."""

import ciphermeter as cm

ORIGIN = 0x100
COPROCESSOR = '    include "z80/coprocessor.inc"\n'
CRAM_START = 0xFE00


def lines(text):
    """Spell out `a / b`, where a statement that starts with a label is not indented."""
    return "".join(f"{'' if ':' in line else '    '}{line.strip()}\n" for line in text.split(" / "))


def source(folder, text, cpu="z80"):
    path = folder / "routine.s"
    header = f"CRAM_START equ {CRAM_START}\n{COPROCESSOR}" if cpu == "z80-cop" else ""
    path.write_text(f"{header}    org {ORIGIN}\nrun:\n{lines(text)}    ret\n")
    return path


def loaded(folder, text, cpu="z80", **options):
    machine = cm.Machine(cpu, **options)
    for address, content in cm.assemble(source(folder, text, cpu), "z80").segments:
        machine.write(address, content)
    return machine
