"""What got better or worse between two sets of results."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ciphermeter.errors import InputError
from ciphermeter.results.file import Results
from ciphermeter.results.layout import common_options, option_text
from ciphermeter.results.record import VERDICTS, Result
from ciphermeter.results.tables import Cell, Table

Kind = Literal["worse", "better", "vanished", "appeared"]

# Less is better in all of these. The other figures are derived from them.
COSTS = (
    *("cycles_schedule", "cycles_block", "cycles_per_byte", "cycles_between_blocks"),
    *("ram_bytes", "rom_bytes", "gates", "critical_path_ns", "key_setup_ns"),
)
_RANKS: dict[str, tuple[object, ...]] = {
    "status": ("ok", "skipped", "failed"),
    "timing": VERDICTS,
    "keeps_key": (True, False),
}
# A timing's spread is seen within one run. Between runs, placement in memory adds about this much.
LEAST_TIMING_NOISE = 0.03


@dataclass(frozen=True, kw_only=True)
class Change:
    row: Result
    kind: Kind
    figure: str = ""
    old: Cell = None
    new: Cell = None
    percent: float | None = None
    is_regression: bool = False


@dataclass(frozen=True)
class Comparison:
    changes: tuple[Change, ...]
    compared: int
    """The number of rows that both sets have."""
    warnings: tuple[str, ...]

    @property
    def regressed(self) -> bool:
        return any(change.is_regression for change in self.changes)

    def table(self) -> Table:
        rows = [change.row for change in self.changes]
        common = {
            name: common_options([row for row in rows if row.target == name])
            for name in {r.target for r in rows}
        }

        def cells(change: Change) -> list[Cell]:
            row = change.row
            options: dict[str, Cell] = {k: v for k, v in row.options.items() if k not in common[row.target]}
            identity = (row.cipher, row.implementation, row.target, row.operation, row.key_bits, row.rounds)
            figures = (change.figure, change.old, change.new, change.percent)
            return [change.kind, *identity, option_text(options), *figures, change.is_regression or None]

        columns = ["change", "cipher", "implementation", "target", "operation", "key", "rounds", "options"]
        columns += ["figure", "old", "new", "%", "regression"]
        return Table("", columns, [cells(change) for change in self.changes]).without_empty_columns()


def compare(
    old: Results | str | os.PathLike[str], new: Results | str | os.PathLike[str], *, threshold: float = 0.0
) -> Comparison:
    """Compare results or their files. A cost that grew by over `threshold` percent is a regression.

    So is a weaker timing verdict, a key that is no longer kept, and a row that now fails.
    """
    if not threshold >= 0:
        raise InputError(f"the threshold is a percentage of 0 or more, not {threshold}")
    before, after = (each if isinstance(each, Results) else Results.load(each) for each in (old, new))
    old_rows, new_rows = ({row.identity: row for row in each} for each in (before, after))
    pairs = [(old_rows[identity], row) for identity, row in new_rows.items() if identity in old_rows]
    changes = [change for pair in pairs for change in _changes(*pair, threshold)]
    changes += [
        Change(row=row, kind="vanished") for identity, row in old_rows.items() if identity not in new_rows
    ]
    changes += [
        Change(row=row, kind="appeared", new=row.status, is_regression=row.status == "failed")
        for identity, row in new_rows.items()
        if identity not in old_rows
    ]
    changes.sort(key=lambda change: ("worse", "better", "vanished", "appeared").index(change.kind))
    return Comparison(tuple(changes), len(pairs), tuple(dict.fromkeys(_warnings(before, after, pairs))))


def _changes(old: Result, new: Result, threshold: float) -> Iterator[Change]:
    old_fields, new_fields = old.to_json(), new.to_json()
    for name, ranks in _RANKS.items():
        was, now = old_fields.get(name), new_fields.get(name)
        if was in ranks and now != was and (now in ranks or new.ok):
            worse = now not in ranks or ranks.index(now) > ranks.index(was)
            kind: Kind = "worse" if worse else "better"
            yield Change(
                row=new, kind=kind, figure=name, old=was, new=now, is_regression=worse and now != "skipped"
            )
    for name in COSTS:
        was, now = old_fields.get(name), new_fields.get(name)
        if was is None or now is None or abs(now - was) <= _noise(old, new, name):
            continue
        percent = 100 * (now - was) / was if was else None
        regression = now > was and (percent is None or percent > threshold)
        kind = "worse" if now > was else "better"
        yield Change(
            row=new, kind=kind, figure=name, old=was, new=now, percent=percent, is_regression=regression
        )


def _noise(old: Result, new: Result, name: str) -> float:
    """The difference that two timings may show by chance; none for an exact figure."""
    spreads = [(row.figures[name], row.figures.get(f"{name}_spread")) for row in (old, new)]
    timed = [(value, spread) for value, spread in spreads if isinstance(spread, int | float)]
    return float(sum(value * max(spread, LEAST_TIMING_NOISE / 2) for value, spread in timed))


def _warnings(before: Results, after: Results, pairs: list[tuple[Result, Result]]) -> Iterator[str]:
    if not pairs:
        yield "the two have no row in common"
    for name in ("ciphermeter", "system", "cpu"):
        if (was := before.environment.get(name)) != (now := after.environment.get(name)):
            yield f"the environments differ in {name}: {was} before, {now} now"
    for old, new in pairs:
        for name in ("tools", "clock"):
            if old.ok and new.ok and (was := old.figures.get(name)) != (now := new.figures.get(name)):
                yield f"the environments differ in the {name} of {new.target}: {was} before, {now} now"
