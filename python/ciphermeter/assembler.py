"""The macro assembler for the 68HC05 and the Z80."""

from collections.abc import Mapping

from ciphermeter._core import asm
from ciphermeter._core.asm import CPUS, DIALECTS, Call, Line, Program
from ciphermeter.catalog.sources import Sources
from ciphermeter.errors import Failure, InputError, unknown

__all__ = ["Call", "Line", "Program", "assemble"]


def assemble(
    sources: Sources, cpu: str, defines: Mapping[str, int] | None = None, dialect: str | None = None
) -> Program:
    """Assemble the entries of `sources` as one text, detecting the dialect unless it is named.

    Raises `Failure` with the file, line, caret and macro calls of each error.
    """
    if cpu not in CPUS:
        raise InputError(unknown("CPU", cpu, CPUS))
    if dialect is not None and dialect not in DIALECTS:
        raise InputError(unknown("dialect", dialect, DIALECTS))
    for name, value in (defines or {}).items():
        if not isinstance(value, int) or not -(1 << 63) <= value < 1 << 63:
            raise InputError(f"the define {name} must be a whole number of at most 64 bits, not {value!r}")
    files = {name: (sources.text(name), stored) for name, stored in sources.files.items()}
    try:
        return asm.assemble(list(sources.entries), files, cpu, dict(defines or {}), dialect)
    except asm.AssemblyError as error:
        raise Failure(str(error)) from None
