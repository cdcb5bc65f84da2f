"""Every row of the results, and the reason for each that has no figures."""

from ciphermeter.report.document import Entry, Grid, Section
from ciphermeter.report.view import View, field
from ciphermeter.results.layout import is_self_checked, option_text
from ciphermeter.results.record import Result
from ciphermeter.results.tables import Cell

_IDENTITY = ("cipher", "implementation", "platform", "operation", "key", "variant")
_FIGURES = {
    "cycles_schedule": "schedule",
    "cycles_block": "block",
    "cycles_per_byte": "bulk a byte",
    "ram_bytes": "RAM",
    "rom_bytes": "ROM",
    "gates": "gates",
    "critical_path_ns": "period ns",
}


def section(view: View) -> Section:
    problems = [
        [*_identity(view, row), Entry(kind, "miss" if kind == "failed" else "", row, "status"), message]
        for row in sorted(view.results, key=lambda row: (row.status != "failed", not row.ok))
        for kind, message in _messages(row)
    ]
    measured = [
        [*_identity(view, row), *(field(row, name) for name in _FIGURES), row.timing]
        for row in view.results
        if row.ok
    ]
    filters = ("cipher", "platform", "operation", "key")
    blocks = [
        Grid(
            "all-rows",
            "Measured",
            [*_IDENTITY, *_FIGURES.values(), "verdict"],
            measured,
            filters=(*filters, "verdict"),
        ),
        Grid(
            "problems",
            "Failed, skipped, or with a warning",
            [*_IDENTITY, "status", "reason"],
            problems,
            filters=(*filters, "status"),
        ),
    ]
    return Section("rows", "All rows", blocks)


def _identity(view: View, row: Result) -> list[Entry | Cell]:
    defaults = view.declaration(row).get("targets", {}).get(row.target, {})
    variant = [
        option_text({name: value for name, value in row.options.items() if value != defaults.get(name)})
    ]
    variant += [f"{row.rounds} rounds, self-checked"] * is_self_checked(row)
    variant += ["on a model"] * bool(row.figures.get("model"))
    name = Entry(view.title(row.cipher), "own" if view.is_own(row.cipher) else "")
    return [
        name,
        row.implementation,
        row.target,
        row.operation,
        row.key_bits,
        " ".join(filter(None, variant)),
    ]


def _messages(row: Result) -> list[tuple[str, str]]:
    if not row.ok:
        return [(row.status, row.reason or "")]
    return [("warning", "\n".join(warnings))] if (warnings := row.figures.get("warnings")) else []
