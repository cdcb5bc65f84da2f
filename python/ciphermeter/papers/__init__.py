"""The four studies' published tables, as data with a source. They are never mixed with measured figures."""

import csv
import tomllib
from pathlib import Path
from typing import Any

_FOLDER = Path(__file__).resolve().parent


def table(name: str) -> list[dict[str, Any]]:
    """Read one of the CSV files here. Numbers become numbers, and an empty cell None."""
    with (_FOLDER / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return [{column: _value(cell) for column, cell in row.items()} for row in csv.DictReader(file)]


def source(paper: str) -> str:
    return str(_toml("sources")[paper])


def claims(paper: str) -> list[dict[str, Any]]:
    return list(_toml("claims")[paper])


def minimal_rounds() -> dict[str, int]:
    """Biham's judgement of 1998: the round count at which each candidate has an equal security margin."""
    return {row["cipher"]: row["minimal_rounds"] for row in table("biham") if row["minimal_rounds"]}


def _toml(name: str) -> dict[str, Any]:
    return tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


def _value(cell: str) -> int | float | str | None:
    for number in (int, float):
        try:
            return number(cell)
        except ValueError:
            continue
    return cell or None
