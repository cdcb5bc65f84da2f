"""A cipher folder as typed values. `manifest.py` has checked everything in here."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

Operation = Literal["encrypt", "decrypt", "compress", "both"]
Scalar = bool | int | float | str


@dataclass(frozen=True, kw_only=True)
class Implementation:
    """What all kinds of implementation have in common. File names are relative to `folder`."""

    name: str
    folder: Path = field(compare=False)
    files: tuple[str, ...]
    operations: tuple[Operation, ...]
    key_bits: tuple[int, ...]
    description: str = ""
    defines: Mapping[str, int] = field(default_factory=dict)
    parameters: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    """Defines that a sweep varies. The first value of each is its default."""
    targets: tuple[str, ...] = ()
    """The only targets on which it is measured; empty for all that can run it."""


@dataclass(frozen=True, kw_only=True)
class CImplementation(Implementation):
    """C, perhaps with GNU assembly (`.S`), for the host and the cross compilers."""

    interface: Literal["ciphermeter", "nist", "felics"] = "ciphermeter"
    tier: Literal["portable", "simd"] = "portable"
    features: tuple[str, ...] = ()
    """CPU features that it needs, spelt as in the compiler's `-m` flags."""
    header: str | None = None
    """The submission's own header, for the `nist` interface."""
    fixes: tuple[str, ...] = ()
    """Known deviations from the `nist` interface that the adapter makes up for."""
    variable_rounds: bool = True


@dataclass(frozen=True, kw_only=True)
class Firmware(Implementation):
    """Code for one simulated CPU, whose routines and buffers are found by symbol or address."""

    cpu: str
    symbols: Mapping[str, str | int] = field(default_factory=dict)
    """Where `key`, `block`, `schedule` and `run` are, if not at the symbols of those names."""


@dataclass(frozen=True, kw_only=True)
class AssemblyImplementation(Firmware):
    """One source file for our assembler."""

    dialect: str | None = None


@dataclass(frozen=True, kw_only=True)
class ImageImplementation(Firmware):
    """A finished Intel HEX, S-record, binary or ELF file."""

    origin: int | None = None
    """The load address of a binary file."""


@dataclass(frozen=True, kw_only=True)
class VerilogImplementation(Implementation):
    """A circuit."""

    top: str
    architecture: Literal["unrolled", "iterative", "pipelined"]
    ports: Mapping[str, str] = field(default_factory=dict)
    """Our port names mapped to the circuit's own."""


@dataclass(frozen=True)
class About:
    """Facts for the reader; no tool acts on them."""

    designers: tuple[str, ...] = ()
    year: int | None = None
    structure: str = ""
    operations: tuple[str, ...] = ()
    standing: str = ""
    attestation: str = ""
    """How well the vectors are attested: `official`, `independent` or `computed`."""
    vectors: str = ""
    """Where the vectors come from, and who made them."""
    note: str = ""


@dataclass(frozen=True)
class OtherRounds:
    """The round counts that a cipher allows besides its own."""

    least: int
    most: int
    step: int = 1
    convention: str = ""
    """How a changed count is built, if that is our choice and not the designers'."""

    def allows(self, rounds: int) -> bool:
        return rounds in range(self.least, self.most + 1, self.step)


@dataclass(frozen=True, kw_only=True)
class Cipher:
    """One cipher, with the implementations of its folder and of any folder that extends it."""

    name: str
    title: str
    folder: Path
    built_in: bool
    aliases: tuple[str, ...] = ()
    kind: Literal["block", "compression"] = "block"
    block_bits: int
    key_bits: tuple[int, ...]
    rounds: Mapping[int, Mapping[int, int]]
    """The cipher's own round count, by block size and then by key size."""
    other_rounds: OtherRounds | None = None
    about: About = About()
    vector_files: tuple[Path, ...] = ()
    implementations: tuple[Implementation, ...] = ()

    @property
    def operations(self) -> tuple[Operation, ...]:
        return ("compress",) if self.kind == "compression" else ("encrypt", "decrypt")

    @property
    def reference(self) -> CImplementation | None:
        """The first portable C: what every other implementation is compared with on random inputs."""
        for candidate in self.implementations:
            if isinstance(candidate, CImplementation) and candidate.tier == "portable":
                if not candidate.targets or "host" in candidate.targets:
                    return candidate
        return None
