"""Which rows a report measures: by default, those that the four papers' tables need."""

import shutil
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from ciphermeter import parts
from ciphermeter.catalog.model import Cipher, Scalar, usual_size
from ciphermeter.runner.plan import Selection
from ciphermeter.targets.registry import TARGETS, target

COMPILERS = ("gcc", "clang")
_FIRMWARE = ("assembly", "image")


def selections(
    cipher: Cipher,
    targets: tuple[str, ...],
    options: Mapping[str, tuple[Scalar, ...]],
    margins: Mapping[str, int],
    *,
    everything: bool,
) -> Iterator[Selection]:
    """Yield each target's plain rows before its variants, as the report compares with the first it meets.

    The first value of each option is the plain one, and each further value a variant.
    """
    nearest = usual_size(cipher.key_bits)
    for name in targets or TARGETS:
        plain = Selection(
            targets=(name,),
            key_bits=() if everything else (nearest,),
            options={option: values[:1] for option, values in options.items()},
        )
        yield replace(plain, languages=() if everything else usual_languages(cipher, name))
        yield replace(plain, languages=_FIRMWARE, key_bits=())
        yield from _on_real_parts(
            replace(plain, languages=() if everything else _FIRMWARE), name, cipher, everything
        )
        if name == "host":
            yield from _bihams_variants(plain, cipher, options, margins)
        for option, values in options.items():
            yield _with(plain, option, *values)
        if everything:
            yield replace(plain, key_bits=(nearest,), sweep=True)
            yield from (replace(plain, block_bits=bits) for bits in cipher.rounds)


def usual_languages(cipher: Cipher, name: str) -> tuple[str, ...]:
    """Leave out the built-in C where assembly is at home: it is slower, and takes minutes to compile."""
    return _FIRMWARE if cipher.built_in and target(name).language == "assembly" else ()


def _on_real_parts(plain: Selection, name: str, cipher: Cipher, everything: bool) -> Iterator[Selection]:
    for part in parts.built_in(name):
        yield replace(_with(plain, "part", part.name), operations=() if everything else cipher.operations[:1])


def _bihams_variants(
    plain: Selection, cipher: Cipher, options: Mapping[str, tuple[Scalar, ...]], margins: Mapping[str, int]
) -> Iterator[Selection]:
    if cipher.reference is None:
        return
    portable = replace(plain, implementations=(cipher.reference.name,), operations=cipher.operations[:1])
    if cipher.name in margins:
        yield replace(portable, rounds=margins[cipher.name])
    yield _with(portable, "rotations", False)
    yield _with(portable, "through_nist", True)
    if "cc" not in options:
        yield from (_with(portable, "cc", name) for name in COMPILERS if _is_another_compiler(name))


def _with(selection: Selection, option: str, *values: Scalar) -> Selection:
    return replace(selection, options={**selection.options, option: values})


def _is_another_compiler(name: str) -> bool:
    found, usual = shutil.which(name), shutil.which("cc")
    return found is not None and not (usual and Path(found).samefile(usual))
