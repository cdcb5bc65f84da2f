"""Source lines from an ELF file's debug information. An inlined function counts as a macro."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import PurePath
from typing import Any

from elftools.dwarf.die import DIE
from elftools.dwarf.ranges import BaseAddressEntry
from elftools.elf.elffile import ELFFile

from ciphermeter.targets.firmware.image import DebugLine, InlinedCall


def debug_lines(elf: ELFFile, code: Sequence[range]) -> Iterator[DebugLine]:
    """`code` tells what really starts at address 0, where linkers leave the lines of all that they drop."""
    if not elf.has_dwarf_info() or elf.get_section_by_name(".debug_info") is None:
        return
    ends_from_zero = {area.stop for area in code} if any(area.start == 0 for area in code) else set()
    dwarf = elf.get_dwarf_info()
    for unit in dwarf.iter_CUs():
        table = dwarf.line_program_for_CU(unit)
        if table is None:
            continue
        files = _files(table)
        lines = sorted(_lines(table, files, ends_from_zero), key=lambda line: line.address)
        starts = [line.address for line in lines]
        chains: list[tuple[InlinedCall, ...]] = [()] * len(lines)
        for call, area in _inlined(unit.get_top_DIE(), files, ends_from_zero) if lines else ():
            for index in range(bisect_left(starts, area.start), bisect_left(starts, area.stop)):
                chains[index] += (call,)
        yield from (replace(line, calls=chain) for line, chain in zip(lines, chains, strict=True))


def _files(table: Any) -> dict[int, str]:
    folders = [folder.decode(errors="replace") for folder in table["include_directory"]]
    first = 0 if table["version"] >= 5 else 1
    folders = ["", *folders[1 - first :]]  # Folder 0 is the one in which the compiler ran.
    return {
        number: PurePath(folders[file.dir_index], file.name.decode(errors="replace")).as_posix()
        for number, file in enumerate(table["file_entry"], first)
    }


def _lines(table: Any, files: dict[int, str], ends_from_zero: set[int]) -> Iterator[DebugLine]:
    rows = []
    for entry in table.get_entries():
        if entry.state:
            rows.append(entry.state)
        if entry.state and entry.state.end_sequence:
            if rows[0].address or rows[-1].address in ends_from_zero:
                for row, after in pairwise(rows):
                    # Line 0 is code that the compiler gives to no line.
                    if after.address > row.address and row.line:
                        yield DebugLine(row.address, after.address - row.address, files[row.file], row.line)
            rows = []


def _inlined(
    parent: DIE, files: dict[int, str], ends_from_zero: set[int]
) -> Iterator[tuple[InlinedCall, range]]:
    """Yield each stretch of each inlined call, the outer before the inner."""
    for die in parent.iter_children():
        if die.tag == "DW_TAG_subprogram":
            if not any(area.start or area.stop in ends_from_zero for area in _areas(die)):
                continue
        elif die.tag == "DW_TAG_inlined_subroutine" and "DW_AT_call_line" in die.attributes:
            file, line = (die.attributes[f"DW_AT_call_{name}"].value for name in ("file", "line"))
            call = InlinedCall(_name(die), files[file], line, die.offset)
            yield from ((call, area) for area in _areas(die))
        yield from _inlined(die, files, ends_from_zero)


def _name(die: DIE) -> str:
    if "DW_AT_name" in die.attributes:
        return str(die.attributes["DW_AT_name"].value.decode(errors="replace"))
    if "DW_AT_abstract_origin" in die.attributes:
        return _name(die.get_DIE_from_attribute("DW_AT_abstract_origin"))
    return "(inlined)"


def _areas(die: DIE) -> Iterator[range]:
    attributes = die.attributes
    if "DW_AT_high_pc" in attributes:
        low, high = attributes["DW_AT_low_pc"].value, attributes["DW_AT_high_pc"]
        yield range(low, high.value + (0 if high.form.startswith("DW_FORM_addr") else low))
    elif "DW_AT_ranges" in attributes and (lists := die.dwarfinfo.range_lists()):
        unit_start = die.cu.get_top_DIE().attributes.get("DW_AT_low_pc")
        base = unit_start.value if unit_start else 0
        for entry in lists.get_range_list_at_offset(attributes["DW_AT_ranges"].value, cu=die.cu):
            if isinstance(entry, BaseAddressEntry):
                base = entry.base_address
            else:
                offset = 0 if entry.is_absolute else base
                yield range(offset + entry.begin_offset, offset + entry.end_offset)
