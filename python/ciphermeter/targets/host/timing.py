"""Timing many builds in turns, and drawing each figure and its spread from the visits."""

import math
import statistics
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from ciphermeter.catalog.model import Operation
from ciphermeter.errors import Error, Failure
from ciphermeter.targets.base import Figures
from ciphermeter.targets.host.protocol import Harness, Reading

CLOCKS = ("core-cycles", "tsc", "cntvct", "monotonic")
FIGURES = {"cycles_schedule": 40.0, "cycles_block": 10.0, "cycles_per_byte": 0.001}
"""Each with the least value against which a spread is taken: an empty set-up is not infinitely noisy."""

CALM_VISITS = 8
"""What a figure needs to be settled, if the better half of them agree within `SETTLED_SPREAD`."""
SETTLED_SPREAD = 0.015
WIDE_SPREAD = 0.03
LEAST_CALM_VISITS = 3
CALM_MARGIN = 1.1
"""Crowding counts as calm up to this multiple of the run's quietest."""

LEAST_SECONDS = 0.5
"""Even one row is visited for this long, so that it meets a quiet moment."""
MOST_SECONDS, MOST_SECONDS_A_ROW = 3.0, 0.045

_ANY_CROWDING = 1e6


@dataclass(frozen=True)
class Estimate:
    cycles: float
    spread: float
    """The range of the better half of the visits, as a fraction of `cycles`."""
    calm_visits: int

    @property
    def settled(self) -> bool:
        return self.calm_visits >= CALM_VISITS and self.spread <= SETTLED_SPREAD


def estimate(readings: Sequence[Reading], calm_below: float, least: float) -> Estimate:
    """Take the lower quartile of the calm visits. Noise only adds time, but the very best may be luck."""
    calm = [reading for reading in readings if reading.crowding < calm_below]
    chosen = calm if len(calm) >= LEAST_CALM_VISITS else readings
    cycles = sorted(reading.ticks * reading.cycles_per_tick for reading in chosen)
    better = cycles[len(cycles) // 10 : max(len(cycles) // 2 + 1, LEAST_CALM_VISITS)]
    middle = statistics.median(better)
    return Estimate(max(middle, 0), (better[-1] - better[0]) / max(middle, least), len(calm))


@dataclass
class _Row:
    readings: dict[str, list[Reading]] = field(default_factory=lambda: {name: [] for name in FIGURES})
    error: Error | None = None

    def estimates(self, calm_below: float) -> dict[str, Estimate]:
        return {name: estimate(self.readings[name], calm_below, least) for name, least in FIGURES.items()}

    def is_settled(self, calm_below: float) -> bool:
        if len(self.readings["cycles_block"]) < CALM_VISITS:
            return False
        return all(each.settled for each in self.estimates(calm_below).values())


def time_together(wanted: Sequence[tuple[Harness, Operation]]) -> list[Figures | Error]:
    """Visit every build in turn, each time in a fresh process, until its figures settle or time is up."""
    builds: dict[Harness, dict[Operation, _Row]] = {}
    for harness, operation in wanted:
        builds.setdefault(harness, {})[operation] = _Row()
    start, crowding, calm_below = time.monotonic(), list[float](), _ANY_CROWDING
    turn, busy = 0, True
    while busy:
        elapsed = time.monotonic() - start
        if turn >= CALM_VISITS and elapsed > MOST_SECONDS + MOST_SECONDS_A_ROW * len(wanted):
            break
        turn, busy = turn + 1, False
        for harness, rows in builds.items():
            waiting = {
                operation: row
                for operation, row in rows.items()
                if not row.error and (elapsed < LEAST_SECONDS or not row.is_settled(calm_below))
            }
            if waiting:
                busy = True
                crowding += _visit(harness, waiting, turn, calm_below)
        if crowding:
            calm_below = CALM_MARGIN * sorted(crowding)[len(crowding) // 50]
    rows_wanted = (builds[harness][operation] for harness, operation in wanted)
    return [row.error or _figures(row, calm_below) for row in rows_wanted]


def cycles_per_byte_roughly(harness: Harness, operation: Operation) -> float:
    """Give a figure that is quick to get, and good enough to choose between builds."""
    visits = (harness.time([operation], seed, _ANY_CROWDING)[0] for seed in range(LEAST_CALM_VISITS))
    return min(byte.ticks * byte.cycles_per_tick for _, _, byte in visits)


def _visit(harness: Harness, rows: dict[Operation, _Row], seed: int, calm_below: float) -> list[float]:
    """Add one reading to each figure of `rows`, and give the crowding that was met."""
    try:
        visits = harness.time(list(rows), seed, calm_below)
    except Error as error:
        if len(rows) > 1:
            return [met for item in rows.items() for met in _visit(harness, dict([item]), seed, calm_below)]
        next(iter(rows.values())).error = type(error)(f"while it is timed, {error}")
        return []
    met = []
    for row, readings in zip(rows.values(), visits, strict=True):
        # A cycle counter stands still when the process moves to another kind of core.
        if all(0 < each.cycles_per_tick < math.inf and 0 < each.crowding < math.inf for each in readings):
            for name, reading in zip(FIGURES, readings, strict=True):
                row.readings[name].append(reading)
                met.append(reading.crowding)
    return met


def _figures(row: _Row, calm_below: float) -> Figures | Error:
    if not row.readings["cycles_block"]:
        return Failure("cannot be timed: this machine's clock does not advance steadily")
    estimates = row.estimates(calm_below)
    figures: Figures = {}
    warnings = []
    for name, found in estimates.items():
        figures[name] = round(found.cycles, 4 if name == "cycles_per_byte" else 1)
        figures[f"{name}_spread"] = round(found.spread, 4)
        if found.calm_visits < LEAST_CALM_VISITS:
            warnings.append(f"{name} may be too high: the core was hardly ever free of other work")
        elif found.spread > WIDE_SPREAD:
            warnings.append(
                f"{name} has a wide spread of {found.spread:.1%}; measure again on a quieter machine"
            )
    blocks = row.readings["cycles_block"]
    return figures | {
        "schedule_in_blocks": round(
            estimates["cycles_schedule"].cycles / max(estimates["cycles_block"].cycles, 1), 2
        ),
        "clock": CLOCKS[statistics.mode(reading.clock for reading in blocks)],
        "cycles_per_tick": round(statistics.median(reading.cycles_per_tick for reading in blocks), 3),
        "warnings": warnings,
    }
