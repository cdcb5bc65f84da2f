"""Results as tables: which columns each target shows."""

from collections.abc import Sequence

from ciphermeter.results.record import Result
from ciphermeter.results.tables import Cell, Table

HEADINGS = {
    "architecture": "architecture",
    "tier": "tier",
    "cycles_schedule": "schedule",
    "cycles_block": "block",
    "cycles_between_blocks": "between blocks",
    "cycles_per_byte": "per byte",
    "ram_bytes": "RAM",
    "rom_bytes": "ROM",
    "keeps_key": "keeps key",
    "timing": "timing",
    "gates": "gates",
    "critical_path_ns": "period ns",
    "key_setup_ns": "key ns",
    "throughput_mbps": "Mbit/s",
    "throughput_ecb_mbps": "ECB Mbit/s",
    "pareto": "Pareto",
}


def by_target(rows: Sequence[Result]) -> dict[str, list[Result]]:
    groups: dict[str, list[Result]] = {}
    for row in rows:
        groups.setdefault(row.target, []).append(row)
    return groups


def common_options(rows: Sequence[Result]) -> dict[str, Cell]:
    """The options on which all the rows that have them agree, which a caption states once."""
    values: dict[str, set[Cell]] = {}
    for row in rows:
        for name, value in row.options.items():
            values.setdefault(name, set()).add(value)
    everywhere = [name for name in values if name != "block_bits" or all(name in row.options for row in rows)]
    return {name: next(iter(values[name])) for name in everywhere if len(values[name]) == 1}


def option_text(options: dict[str, Cell]) -> str:
    return " ".join(
        f"{name}={str(value).lower() if isinstance(value, bool) else value}"
        for name, value in options.items()
    )


def caption(rows: Sequence[Result]) -> str:
    """State what the rows of one target share: units, options, tools, and whether a model is involved."""
    facts = ["schedule and block in cycles", option_text(common_options(rows))]
    facts += sorted({version for row in rows for version in row.figures.get("tools", {}).values()})
    facts += sorted({f"clock: {row.clock}" for row in rows if row.clock})
    facts += sorted({f"model: {row.figures['model']}" for row in rows if row.figures.get("model")})
    return "; ".join(filter(None, facts))


def for_reading(title: str, rows: Sequence[Result]) -> Table:
    """One target's rows with its main figures."""
    common = common_options(rows)
    changed_rounds = any(is_self_checked(row) for row in rows)

    def cells(row: Result) -> list[Cell]:
        return [
            row.cipher,
            row.implementation,
            row.operation,
            row.key_bits,
            row.rounds if changed_rounds else None,
            option_text({name: value for name, value in row.options.items() if name not in common}),
            *(row.figures.get(name) for name in HEADINGS),
            row.status if not row.ok else "self-checked" if is_self_checked(row) else None,
        ]

    columns = [
        "cipher",
        "implementation",
        "operation",
        "key",
        "rounds",
        "options",
        *HEADINGS.values(),
        "note",
    ]
    return Table(title, columns, [cells(row) for row in rows]).without_empty_columns()


def for_machines(rows: Sequence[Result]) -> Table:
    """All rows with every single-valued field, under the names of the results file."""
    records = [row.to_json() | {"options": option_text(dict(row.options))} for row in rows]
    for record, row in zip(records, rows, strict=True):
        record["tools"] = "; ".join(
            f"{name}: {version}" for name, version in row.figures.get("tools", {}).items()
        )
        record |= {name: "; ".join(row.figures.get(name, ())) for name in ("checks", "warnings")}
    columns = list({name: None for record in records for name in record})
    columns = [
        name for name in columns if not any(isinstance(record.get(name), dict | list) for record in records)
    ]
    return Table("results", columns, [[record.get(name) for name in columns] for record in records])


def is_self_checked(row: Result) -> bool:
    return "self-checked" in row.figures.get("checks", ())


def label(row: Result) -> str:
    return f"{row.cipher} {row.implementation} on {row.target}, {row.operation}, {row.key_bits}-bit key"
