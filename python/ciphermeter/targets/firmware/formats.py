"""Finished images from any toolchain: Intel HEX, S-record, ELF and plain binary."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import PurePath
from typing import TYPE_CHECKING

from ciphermeter.errors import InputError
from ciphermeter.files import decode_text
from ciphermeter.targets.firmware.cpus import Cpu
from ciphermeter.targets.firmware.image import Image, Variable

if TYPE_CHECKING:
    from bincopy import BinFile
    from elftools.elf.elffile import ELFFile

_BINARY_SUFFIXES = (".bin", ".rom", ".com")
_RECORD_SUFFIXES = (".hex", ".ihx", ".ihex", ".s19", ".s28", ".s37", ".srec", ".mot")
_RECORD = re.compile(r"\s*(?::[0-9A-Fa-f]{10,}|S[0-9][0-9A-Fa-f]{8,})\s*$", re.MULTILINE)
_ELF_MAGIC = b"\x7fELF"
_LAST_RECORDS = (":00000001", "S7", "S8", "S9")
# Toolchains for the 68HC05 often label their files as its successor's.
_SAME_MACHINE = {"EM_68HC08": "EM_68HC05"}


@dataclass(frozen=True)
class DebugLine:
    """A row of an ELF file's line table."""

    address: int
    size: int
    file: str
    line: int
    kind: str = "instruction"
    text: str = ""
    calls: tuple[()] = ()


def is_image(name: str, content: bytes) -> bool:
    """Tell a finished image from assembly source."""
    suffix = PurePath(name).suffix.lower()
    return (
        suffix in (*_BINARY_SUFFIXES, ".elf") or content.startswith(_ELF_MAGIC) or _has_records(name, content)
    )


def read_image(name: str, content: bytes, cpu: Cpu, origin: int | None = None) -> Image:
    """Read an image in the format that its content shows. Only a binary file has, and needs, an `origin`."""
    suffix = PurePath(name).suffix.lower()
    if content.startswith(_ELF_MAGIC) or suffix == ".elf":
        image = _read_elf(name, content, cpu)
    elif _has_records(name, content):
        image = _read_records(name, decode_text(content))
    elif origin is None:
        raise InputError(
            "is read as a plain binary, and so needs an origin: the address of its first byte", name
        )
    elif not 0 <= origin <= (1 << 32) - len(content):
        raise InputError(f"cannot be loaded at {origin:#x}", name)
    else:
        image, origin = Image(segments=[(origin, content)] if content else []), None
    if origin is not None:
        raise InputError("holds its own addresses, and so takes no origin", name)
    if not image.segments:
        raise InputError("holds no code", name)
    return image


def _has_records(name: str, content: bytes) -> bool:
    suffix = PurePath(name).suffix.lower()
    return suffix in _RECORD_SUFFIXES or (
        suffix not in _BINARY_SUFFIXES and bool(_RECORD.match(decode_text(content)))
    )


def _segments(memory: "BinFile") -> list[tuple[int, bytes]]:
    return [(segment.address, bytes(segment.data)) for segment in memory.segments if segment.data]


def _read_records(name: str, text: str) -> Image:
    import bincopy

    rows = [(number, row.strip().upper()) for number, row in enumerate(text.split("\n"), 1)]
    records = [(number, row) for number, row in rows if row and not row.startswith((";", "#", "//"))]
    intel = bool(records) and records[0][1].startswith(":")
    kind = "Intel HEX" if intel else "S-record"
    for count, (number, record) in enumerate(records, 1):
        try:
            (bincopy.unpack_ihex if intel else bincopy.unpack_srec)(record)
        except (bincopy.Error, ValueError, IndexError) as error:
            raise InputError(f"not a valid {kind} line: {error}", name, number) from None
        if record.startswith(_LAST_RECORDS) and count < len(records):
            raise InputError("more records follow the end record", name, records[count][0])
    if intel and not records[-1][1].startswith(_LAST_RECORDS):
        raise InputError("has no end record, so it may have been cut short", name, records[-1][0])
    memory = bincopy.BinFile()
    try:
        (memory.add_ihex if intel else memory.add_srec)("\n".join(record for _, record in records))
    except bincopy.AddDataError:
        raise InputError("two records give the same address", name) from None
    except (bincopy.Error, ValueError) as error:
        raise InputError(f"not a valid {kind} file: {error}", name) from None
    segments = _segments(memory)
    if any(start + len(content) > after for (start, content), (after, _) in pairwise(segments)):
        raise InputError("two records give the same address", name)
    return Image(segments=segments)


def _read_elf(name: str, content: bytes, cpu: Cpu) -> Image:
    import bincopy
    from elftools.elf.elffile import ELFFile

    try:
        elf = ELFFile(io.BytesIO(content))
        machine = elf["e_machine"]
        if _SAME_MACHINE.get(machine, machine) != cpu.elf_machine:
            raise InputError(f"is for the machine {machine}, not for {cpu.name}", name)
        if elf["e_type"] != "ET_EXEC":
            raise InputError("is not a linked program", name)
        memory = bincopy.BinFile()
        memory.add_elf(content)
        symbols, labels, variables = _elf_symbols(elf)
        lines = sorted(_debug_lines(elf), key=lambda line: line.address)
    except InputError:
        raise
    except Exception as error:  # A damaged file can make the libraries raise almost anything.
        raise InputError(f"not a valid ELF file: {error or type(error).__name__}", name) from None
    return Image(segments=_segments(memory), symbols=symbols, labels=labels, variables=variables, lines=lines)


def _elf_symbols(elf: "ELFFile") -> tuple[dict[str, int], dict[str, int], list[Variable]]:
    from elftools.elf.constants import SH_FLAGS
    from elftools.elf.sections import SymbolTableSection

    symbols, labels, variables = {}, {}, []
    tables = [section for section in elf.iter_sections() if isinstance(section, SymbolTableSection)]
    for symbol in (symbol for table in tables for symbol in table.iter_symbols()):
        kind, section, value = symbol["st_info"]["type"], symbol["st_shndx"], symbol["st_value"]
        # Names that start with $ only mark where code and data alternate.
        if symbol.name[:1] in ("", "$") or kind in ("STT_FILE", "STT_SECTION") or section == "SHN_UNDEF":
            continue
        if kind == "STT_FUNC" and elf["e_machine"] == "EM_ARM":
            value &= ~1  # The Thumb mark is no part of the address.
        symbols[symbol.name] = value
        if isinstance(section, int):
            labels[symbol.name] = value
            if kind == "STT_OBJECT" and elf.get_section(section)["sh_flags"] & SH_FLAGS.SHF_WRITE:
                variables.append(Variable(symbol.name, value, symbol["st_size"]))
    return symbols, labels, variables


def _debug_lines(elf: "ELFFile") -> Iterator[DebugLine]:
    if not elf.has_dwarf_info() or elf.get_section_by_name(".debug_info") is None:
        return
    dwarf = elf.get_dwarf_info()
    for unit in dwarf.iter_CUs():
        table = dwarf.line_program_for_CU(unit)
        if table is None:
            continue
        folders = [folder.decode(errors="replace") for folder in table["include_directory"]]
        first = 0 if table["version"] >= 5 else 1
        folders = ["", *folders[1 - first :]]  # Folder 0 is the one in which the compiler ran.
        files = [PurePath(folders[f.dir_index], f.name.decode(errors="replace")) for f in table["file_entry"]]
        rows = [entry.state for entry in table.get_entries() if entry.state]
        for row, after in pairwise(rows):
            if not row.end_sequence and after.address > row.address:
                file = files[row.file - first].as_posix()
                yield DebugLine(row.address, after.address - row.address, file, row.line)
