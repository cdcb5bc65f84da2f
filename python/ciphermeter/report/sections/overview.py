"""The first screen: every cipher on every platform, relative to the best."""

from bisect import bisect
from collections.abc import Callable
from dataclasses import dataclass
from statistics import geometric_mean

from ciphermeter.catalog.model import USUAL_KEY_BITS
from ciphermeter.report.document import Column, Columns, Entry, Grid, Section, Tone
from ciphermeter.report.measures import is_proved, measure
from ciphermeter.report.view import View, least, target_title, value_of
from ciphermeter.results.record import Result

_HEAT_STEPS = (1.005, 2, 4, 10)
_HEAT: tuple[Tone, ...] = ("heat0", "heat1", "heat2", "heat3", "heat4")


@dataclass(frozen=True)
class Platform:
    group: str
    heading: str
    label: str
    """Its name in a sentence."""
    targets: tuple[str, ...]
    measure: str
    fits: Callable[[Result], bool] = lambda row: True
    is_compiled: bool = False


def _platforms(view: View) -> list[Platform]:
    cards, chips, silicon = "smart card, assembly", "small chip, C", "ASIC"
    compiled = dict.fromkeys(
        row.target for row in view.results if row.rom_bytes is not None and view.is_compiled(row)
    )
    return [
        Platform(cards, "68HC05", "the 68HC05", ("hc05",), "block_per_byte"),
        Platform(cards, "Z80", "the Z80", ("z80",), "total_per_byte"),
        Platform(
            cards,
            "Z80-cop",
            "the Z80 with its coprocessor",
            ("z80", "z80-cop") if view.has("z80-cop") else (),
            "total_per_byte",
        ),
        *(
            Platform(chips, name, f"the {name} in C", (target,), "block_per_byte", is_compiled=True)
            for target, name in zip(compiled, map(target_title, compiled), strict=True)
        ),
        Platform(
            silicon,
            "unrolled",
            "the unrolled ASIC",
            ("asic",),
            "path_per_byte",
            lambda row: row.architecture == "unrolled",
        ),
        Platform(
            silicon,
            "iterative",
            "the iterative ASIC",
            ("asic",),
            "gates_ns_per_byte",
            lambda row: row.architecture == "iterative",
        ),
        Platform(
            "PC",
            "portable C",
            "the PC in portable C",
            ("host",),
            "block_per_byte",
            lambda row: row.tier == "portable",
            True,
        ),
        Platform("PC", "SIMD", "the PC with SIMD", ("host",), "bulk", lambda row: row.tier == "simd", True),
    ]


def section(view: View) -> Section:
    ciphers = [name for name in view.ciphers if view.facts(name).get("kind") != "compression"]
    costs = {platform: _costs(view, platform, ciphers) for platform in _platforms(view)}
    costs = {platform: column for platform, column in costs.items() if column}

    def standing(cipher: str) -> tuple[bool, int, float]:
        own = [column[cipher][1] for column in costs.values() if cipher in column]
        return not view.is_own(cipher), -len(own), geometric_mean(own or [1])

    def name(cipher: str) -> Entry:
        bits, plain = view.key_bits(cipher), view.name(cipher)
        return Entry(
            plain.value,
            plain.tone,
            link=plain.link,
            below="" if bits == USUAL_KEY_BITS else f"{bits}-bit key",
        )

    rows = [
        [
            name(cipher),
            *(
                _cell(view, platform, *column[cipher]) if cipher in column else None
                for platform, column in costs.items()
            ),
        ]
        for cipher in sorted(ciphers, key=standing)
    ]
    columns: Columns = [
        Column("cipher"),
        *(Column(platform.heading, group=platform.group) for platform in costs),
    ]
    notes = [
        "Each cell is the cipher's best cost a byte to encrypt, over the least in its column among 128-bit "
        "keys. Select one for its definition and the command that repeats it. A dagger marks card firmware "
        "that is not proved constant-time.",
        "The cost is block cycles, but on the Z80 schedule plus block; unrolled, the time of a block; "
        "iterative, gates times nanoseconds; SIMD, bulk cycles. Columns are not comparable with each "
        "other. " + " ".join(view.models("z80-cop", "asic")),
    ]
    grid = Grid(
        "at-a-glance", "Cost relative to the best with a 128-bit key", columns, rows if costs else [], notes
    )
    return Section("overview", "What each cipher costs", [_summary(view, costs), grid], "Overview")


def _costs(view: View, platform: Platform, ciphers: list[str]) -> dict[str, tuple[Result, float]]:
    best: dict[str, Result] = {}
    for cipher in ciphers:
        rows = view.rows(cipher, platform.targets, where=platform.fits)
        rows = [row for row in rows if view.is_compiled(row) == platform.is_compiled]
        proved = [] if platform.is_compiled else list(filter(is_proved, rows))
        if row := least(proved or rows, platform.measure):
            best[cipher] = row
    unit = value_of(
        least(
            [row for row in best.values() if row.key_bits == USUAL_KEY_BITS] or [*best.values()],
            platform.measure,
        ),
        platform.measure,
    )
    values = {cipher: value_of(row, platform.measure) for cipher, row in best.items()}
    return {cipher: (best[cipher], value / unit) for cipher, value in values.items() if value and unit}


def _cell(view: View, platform: Platform, row: Result, cost: float) -> Entry:
    is_doubtful = row.timing is not None and not is_proved(row) and not platform.is_compiled
    text = f"{cost:.{0 if cost >= 20 else 1 if cost >= 2 else 2}f}" + "\N{DAGGER}" * is_doubtful
    own = "yours" if view.declaration(row).get("folder") and not view.is_own(row.cipher) else ""
    return Entry(cost, _HEAT[bisect(_HEAT_STEPS, cost)], row, measure(platform.measure).term, text, below=own)


def _summary(view: View, costs: dict[Platform, dict[str, tuple[Result, float]]]) -> str:
    wins: dict[str, list[str]] = {}
    for platform, column in costs.items():
        if len(column) > 1:
            winner = next(cipher for cipher, (_, cost) in column.items() if cost == 1)
            wins.setdefault(winner, []).append(platform.label)
    sentences = [
        f"{view.title(cipher)} is cheapest on {_listed(places)}."
        for cipher, places in sorted(wins.items(), key=lambda item: -len(item[1]))
    ]
    statuses = [row.status for row in view.results]
    counts = f"{statuses.count('ok'):,} builds passed their checks and were measured"
    sentences.append(
        f"{counts}; {statuses.count('failed')} failed and {statuses.count('skipped')} were skipped."
    )
    if warned := sum(bool(row.figures.get("warnings")) for row in view.results):
        sentences.append(f"An asterisk marks the figures of the {warned:,} that have a warning.")
    return " ".join(sentences)


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
