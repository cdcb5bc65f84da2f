"""One row of results. docs/results.md defines each field."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

from ciphermeter.catalog.model import Operation, Scalar

Status = Literal["ok", "failed", "skipped"]
Verdict = Literal["constant-flow", "balanced", "leaks", "unproved"]
VERDICTS: tuple[Verdict, ...] = ("constant-flow", "balanced", "unproved", "leaks")
"""From the strongest to the weakest."""
PROVED = VERDICTS[:2]
Identity = tuple[str, str, str, str, int, int, tuple[tuple[str, Scalar], ...]]

T = TypeVar("T")


class _Figure(Generic[T]):
    """A typed view of one of `Result.figures`; None where the row does not have it."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, result: "Result | None", owner: type) -> T | None:
        return result.figures.get(self._name) if result else None


@dataclass(frozen=True, kw_only=True)
class Result:
    """What one build of one implementation costs, or why it has no figures."""

    cipher: str
    implementation: str
    target: str
    operation: Operation
    key_bits: int
    rounds: int
    options: Mapping[str, Scalar]
    status: Status
    reason: str | None = None
    figures: Mapping[str, Any] = field(default_factory=dict)
    """Every other field of the row, by its name in the results file."""

    cycles_schedule = _Figure[float]()
    cycles_block = _Figure[float]()
    ram_bytes = _Figure[int]()
    rom_bytes = _Figure[int]()
    keeps_key = _Figure[bool]()
    timing = _Figure[Verdict]()

    architecture = _Figure[str]()
    gates = _Figure[float]()
    gates_cipher = _Figure[float]()
    gates_schedule = _Figure[float]()
    critical_path_ns = _Figure[float]()
    key_setup_ns = _Figure[float]()
    cycles_between_blocks = _Figure[int]()
    throughput_mbps = _Figure[float]()
    throughput_ecb_mbps = _Figure[float]()

    cycles_per_byte = _Figure[float]()
    tier = _Figure[str]()
    clock = _Figure[str]()

    @property
    def ok(self) -> bool:
        return self.status == "ok"

    @property
    def identity(self) -> Identity:
        """What tells this row from every other."""
        options = tuple(sorted(self.options.items()))
        return (
            self.cipher,
            self.implementation,
            self.target,
            self.operation,
            self.key_bits,
            self.rounds,
            options,
        )

    def to_json(self) -> dict[str, Any]:
        row = {name: getattr(self, name) for name in HEAD}
        row["options"] = dict(self.options)
        return {**row, **({"reason": self.reason} if self.reason else {}), **self.figures}

    @classmethod
    def from_json(cls, row: Mapping[str, Any]) -> "Result":
        figures = {name: value for name, value in row.items() if name not in (*HEAD, "reason")}
        return cls(**{name: row[name] for name in HEAD}, reason=row.get("reason"), figures=figures)


def cycles_each_block(row: Result) -> float:
    """Firmware that uses up its key must run the schedule again for each block."""
    return float(row.figures["cycles_block"] + row.figures["cycles_schedule"] * (not row.keeps_key))


HEAD: dict[str, type] = {
    "cipher": str,
    "implementation": str,
    "target": str,
    "operation": str,
    "key_bits": int,
    "rounds": int,
    "options": dict,
    "status": str,
}
"""The fields that every row has, with their JSON types."""

FIGURES = tuple(name for name, member in vars(Result).items() if isinstance(member, _Figure))
