"""The quantities that the report compares, each read or derived from one row."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ciphermeter.results.record import PROVED, Result


@dataclass(frozen=True)
class Measure:
    unit: str
    term: str
    """Its entry in definitions.toml."""
    read: Callable[[Result], float]

    def of(self, row: Result) -> float | None:
        try:
            return self.read(row) if row.ok else None
        except (KeyError, ZeroDivisionError):
            return None


def _field(name: str, unit: str) -> Measure:
    return Measure(unit, name, lambda row: row.figures[name])


def _total(row: Result) -> float:
    total: float = row.figures["cycles_schedule"] + row.figures["cycles_block"]
    return total


def _latency(row: Result) -> float:
    return float(row.figures["critical_path_ns"] * row.figures["cycles_block"])


def _per_byte(unit: str, term: str, read: Callable[[Result], float]) -> Measure:
    return Measure(f"{unit} a byte", term, lambda row: read(row) * 8 / row.figures["block_bits"])


_MEASURES = {
    "schedule": _field("cycles_schedule", "cycles"),
    "block": _field("cycles_block", "cycles"),
    "total": Measure("cycles", "cycles_total", _total),
    "block_per_byte": _per_byte("cycles", "cycles_block", lambda row: row.figures["cycles_block"]),
    "total_per_byte": _per_byte("cycles", "cycles_total", _total),
    "bulk": _field("cycles_per_byte", "cycles a byte"),
    "ram": _field("ram_bytes", "bytes"),
    "rom": _field("rom_bytes", "bytes"),
    "gates": _field("gates", "gates"),
    "path": _field("critical_path_ns", "ns"),
    "path_per_byte": _per_byte("ns", "critical_path_ns", _latency),
    "key_setup": _field("key_setup_ns", "ns"),
    "throughput": _field("throughput_mbps", "Mbit/s"),
    "gates_cycles": _field("gates_times_cycles", "gate cycles"),
    "gates_ns_per_byte": _per_byte("gate ns", "gates_times_ns", lambda row: row.figures["gates_times_ns"]),
    "what_if": Measure("ns", "what_if", lambda row: row.figures["what_if"]["critical_path_ns"]),
}


def measure(name: str) -> Measure:
    """Look up a measure. `path_share:COMPONENT` is that component's percentage of a circuit's path."""
    kind, _, component = name.partition(":")
    if kind == "path_share":
        return Measure(
            "%",
            "path_breakdown",
            lambda row: 100 * path_ns(row).get(component, 0) / sum(path_ns(row).values()),
        )
    return _MEASURES[name]


def path_ns(row: Result) -> dict[str, float]:
    return {name: part["ns"] for name, part in row.figures["path_breakdown"].items()}


def area_gates(row: Result) -> dict[str, float]:
    return {name: part["gates"] for name, part in row.figures["area_breakdown"].items()}


def profile_parts(row: Result, phase: str) -> dict[str, float]:
    """Give the cycles of `schedule` or `block`, cut into a few named pieces."""
    return dict(row.figures.get("profile", {}).get(phase, {}).get("parts", {}))


def profile_cycles(row: Result, phases: Sequence[str], names: Sequence[str]) -> int | None:
    """Add up the inclusive cycles of routines and macros, none of which may hold another."""
    profiles = [row.figures.get("profile", {}).get(phase, {}) for phase in phases]
    entries = [
        entry for profile in profiles for kind in ("routines", "macros") for entry in profile.get(kind, ())
    ]
    return sum(entry["inclusive"] for entry in entries if entry["name"] in names) or None


def is_proved(row: Result) -> bool:
    return row.timing in PROVED
