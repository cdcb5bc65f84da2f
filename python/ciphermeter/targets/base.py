"""The job, and the one interface behind which every target builds, runs and measures it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, ClassVar

from ciphermeter.catalog.model import Implementation, Operation, Scalar
from ciphermeter.catalog.sources import Sources
from ciphermeter.errors import Error
from ciphermeter.vectors.case import Case, Mode

Figures = dict[str, Any]
"""A target's fields of one result, as JSON values."""


@dataclass(frozen=True, kw_only=True)
class Job:
    """One row to measure. It holds all that decides the result, so it runs on any machine.

    Nothing that runs a job may read `implementation.folder`: the files are in `sources`.
    """

    cipher: str
    implementation: Implementation
    sources: Sources
    target: str
    operation: Operation
    key_bits: int
    block_bits: int
    rounds: int
    own_rounds: int
    options: Mapping[str, Scalar]
    """The target's options and the implementation's parameters, each with its value."""
    known_answers: tuple[Case, ...]
    """Single ECB blocks of this key and block size, for the cipher's own round count."""
    reference: "Job | None" = None
    """The portable C at the same sizes, as a host job."""
    attachments: Mapping[str, bytes] = field(default_factory=dict)
    """The files that options name, such as a cell library or a part."""
    tools: Mapping[str, str] = field(default_factory=dict)
    """The version of each outside tool that decides the result."""
    obstacle: str = ""
    """Why this row, though asked for, cannot be built at all."""

    @property
    def defines(self) -> dict[str, int]:
        """The implementation's fixed defines and its parameters' values."""
        swept = {name: int(self.options[name]) for name in self.implementation.parameters}
        return {**self.implementation.defines, **swept}


@dataclass(frozen=True)
class Option:
    """Something that users may set for a target, with `--option NAME=VALUE`. It has its default's type."""

    default: Scalar
    help: str
    choices: tuple[Scalar, ...] = ()
    """The only values allowed; empty if any is."""
    sweep: tuple[Scalar, ...] = ()
    """The values that `--sweep` tries; empty if it leaves the option alone."""


class Engine(ABC):
    """A built implementation that answers questions. A crash or hang raises `Failure`."""

    notes: tuple[str, ...] = ()
    """What `check` should tell the user although the build passes."""

    @abstractmethod
    def run(self, operation: Operation, requests: Sequence[tuple[bytes, bytes]]) -> list[bytes]:
        """Answer each (key, one or more blocks) in ECB mode.

        `compress` gets one block, with the chaining value as the key, and gives the next chaining value.
        """

    def chain(
        self, operation: Operation, mode: Mode, key: bytes, iv: bytes, block: bytes, steps: int
    ) -> bytes:
        """Follow a Monte Carlo rule under one key, and give the last two outputs joined."""
        x, v, y, before = block, iv, iv, b""
        for _ in range(steps):
            before = y
            (y,) = self.run(operation, [(key, xor(x, v) if mode is Mode.CBC_ENCRYPT_CHAIN else x)])
            if mode is Mode.ECB_CHAIN:
                x = y
            elif mode is Mode.CBC_ENCRYPT_CHAIN:
                x, v = v, y
            else:
                y = xor(y, v)
                x, v = (y if mode is Mode.CBC_DECRYPT_CHAIN_1998 else before), x
        return before + y


class Target(ABC):
    """A platform. `open` and `measure` depend on the job alone, and raise `Failure` or `Unavailable`."""

    name: str
    language: str = "assembly"
    """What a cipher's folder must hold to be at home here: assembly, C or Verilog."""
    exact: ClassVar[bool] = True
    """The figures are the same on every run, so they may be cached and measured in parallel."""

    @abstractmethod
    def accepts(self, implementation: Implementation) -> bool:
        """Say whether this kind of implementation can run here."""

    @abstractmethod
    def options(self, implementation: Implementation) -> Mapping[str, Option]:
        """List the options that apply to `implementation`."""

    def prepare(self, job: Job) -> Job:
        """Fill in `attachments` and `tools`, and replace paths in `options` by names.

        This runs on the user's machine for every job, cached or not, so it must be quick. A cluster's
        worker calls it again on the prepared job, to compare its own tools, so it must be idempotent.
        """
        return job

    @abstractmethod
    def open(self, job: Job) -> AbstractContextManager[Engine]:
        """Build the job, for `check`."""

    @abstractmethod
    def measure(self, job: Job) -> Figures:
        """Build the job, pass that very build through `verify`, and only then measure it."""

    def measure_together(self, jobs: Sequence[Job]) -> list[Figures | Error]:
        """Measure jobs on an otherwise idle machine. A target that is not exact interleaves them here."""
        outcomes: list[Figures | Error] = []
        for job in jobs:
            try:
                outcomes.append(self.measure(job))
            except Error as error:
                outcomes.append(error)
        return outcomes


def xor(left: bytes, right: bytes) -> bytes:
    return (int.from_bytes(left) ^ int.from_bytes(right)).to_bytes(len(left))
