"""The Pareto front of a sweep: the builds that no other beats in every respect."""

from collections.abc import Sequence
from dataclasses import replace

from ciphermeter.results.record import Result

# Options that describe the platform and not the design. Rows that differ in one do not compete.
CONDITIONS = (
    "block_bits",
    "rotations",
    "through_nist",
    "part",
    "hmos",
    "command_cycles",
    "library",
    "corner",
    "wire_load",
    "what_if",
)


def costs(row: Result) -> tuple[float, ...]:
    """What is traded on the row's target; less is better."""
    figures = row.figures
    if "gates" in figures:
        period = figures["critical_path_ns"]
        return figures["gates"], period * figures["cycles_block"], period * figures["cycles_between_blocks"]
    names = ("cycles_schedule", "cycles_block", "cycles_per_byte", "ram_bytes", "rom_bytes")
    return tuple(figures[name] for name in names if name in figures)


def front(points: Sequence[tuple[float, ...]]) -> list[bool]:
    def beats(one: tuple[float, ...], other: tuple[float, ...]) -> bool:
        return one != other and all(a <= b for a, b in zip(one, other, strict=True))

    return [not any(beats(rival, point) for rival in points) for point in points]


def marked(rows: Sequence[Result]) -> list[Result]:
    """Add `pareto` to each measured row, among those that do the same work on the same platform."""
    contests: dict[object, list[int]] = {}
    for index, row in enumerate(rows):
        if row.ok:
            conditions = tuple(row.options.get(name) for name in CONDITIONS)
            work = (row.cipher, row.target, row.operation, row.key_bits, row.rounds, row.tier, conditions)
            contests.setdefault(work, []).append(index)
    result = list(rows)
    for indices in contests.values():
        for index, is_best in zip(indices, front([costs(rows[index]) for index in indices]), strict=True):
            result[index] = replace(rows[index], figures={**rows[index].figures, "pareto": is_best})
    return result
