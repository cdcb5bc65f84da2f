import json
import re
import subprocess

import pytest

import ciphermeter as cm
from cpu_support import figures_of, toy
from support import line_of, need_program, run_cli

CODE = (
    "byte: macro n / lda block+n / jsr add_key ; calls / sta block+n / endm"
    " / idle: macro / .again: deca ; spins / bne .again / endm"
    " / schedule: lda #5 / idle / rts"
    " / run: clrx / for i, 0, 7 / byte i ; expands / endfor / rts"
    " / add_key: add key,x / bsr advance / rts"
    " / advance: incx / rts"
    " / align 256 / table: fcb 1, 2, 3"
)
ADVANCE = 8 * (3 + 6)
ADD_KEY = 8 * (4 + 6 + 6)
BYTE = 8 * (3 + 6 + 4)
BLOCK = 3 + BYTE + ADD_KEY + ADVANCE + 6
SCHEDULE = 2 + 5 * 6 + 6


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return toy(tmp_path_factory.mktemp("profile"), CODE, "spare: rmb 2")


@pytest.fixture(scope="module")
def profile(folder):
    (only,) = cm.profile(folder, targets="hc05")
    return only


def by_name(costs):
    return {cost.name: (cost.calls, cost.inclusive, cost.exclusive, cost.rom_bytes) for cost in costs}


def test_routines_have_exact_calls_cycles_and_rom(profile):
    assert by_name(profile.routines()) == {
        "run": (1, BLOCK, 3 + BYTE + 6, 1 + 8 * 7 + 1),
        "add_key": (8, ADD_KEY + ADVANCE, ADD_KEY, 5),
        "advance": (8, ADVANCE, ADVANCE, 2),
        "schedule": (1, SCHEDULE, SCHEDULE, 6),
        "table": (0, 0, 0, 3),
        "(padding)": (0, 0, 0, 256 - 71),
    }


def test_a_macro_includes_what_it_calls_and_its_own_loop_is_one_call(profile):
    macros = by_name(profile.macros())
    assert macros["byte"] == (8, BYTE + ADD_KEY + ADVANCE, BYTE, 8 * 7)
    assert macros["idle"] == (1, 30, 30, 3)


def test_lines_include_their_expansions_and_calls(profile, folder):
    lines = by_name(profile.lines())
    calls, expands, spins = (
        f"toy/toy.s:{line_of(folder / 'toy.s', f'; {n}')}" for n in ("calls", "expands", "spins")
    )
    assert lines[calls] == (8, 48 + ADD_KEY + ADVANCE, 48, 24)
    assert lines[expands] == (8, BYTE + ADD_KEY + ADVANCE, 0, 0)
    assert lines[spins] == (5, 15, 15, 1)


@pytest.mark.parametrize("phase", ["schedule", "block"])
def test_every_breakdown_adds_up_to_the_measured_figures(profile, folder, phase):
    figures = figures_of(folder)
    for costs in (profile.routines(phase), profile.macros(phase), profile.lines(phase)):
        assert sum(cost.exclusive for cost in costs) == figures[f"cycles_{phase}"]
        assert sum(cost.rom_bytes for cost in costs) == figures["rom_bytes"]
    stored = figures["profile"][phase]
    assert sum(row["exclusive"] for row in stored["routines"]) == figures[f"cycles_{phase}"]
    assert sum(stored["parts"].values()) == figures[f"cycles_{phase}"]


def test_the_ram_map_shows_use_and_stack_depth(profile):
    assert [(area.name, area.address, area.size, area.ways) for area in profile.ram] == [
        ("key", 0x20, 8, ("read",)),
        ("block", 0x28, 8, ("read", "written")),
        ("spare", 0x30, 2, ()),
        ("(stack)", 0xFA, 4, ("read", "written")),
        ("(caller's return address)", 0xFE, 2, ("read", "written")),
    ]
    assert (profile.ram_bytes, profile.stack_bytes) == (20, 4)


def test_the_command_writes_files_that_add_up(folder, tmp_path):
    files = {name: tmp_path / name for name in ("listing", "callgrind", "speedscope")}
    done = run_cli("profile", folder, "-t", "hc05", *(f"--{name}={path}" for name, path in files.items()))
    assert done.returncode == 0 and f"block: {BLOCK} cycles" in done.stdout

    assert re.search(
        r"^02\w\w +8 +24 +incx|^02\w\w +8 +24 +advance: incx", files["listing"].read_text(), re.MULTILINE
    )
    flames = json.loads(files["speedscope"].read_text())
    assert [sum(each["weights"]) for each in flames["profiles"]] == [SCHEDULE, BLOCK]
    deepest = max(flames["profiles"][1]["samples"], key=len)
    assert [flames["shared"]["frames"][index]["name"] for index in deepest] == [
        "run",
        "byte",
        "add_key",
        "advance",
    ]

    command = [
        need_program("callgrind_annotate"),
        "--inclusive=yes",
        "--auto=no",
        "--threshold=100",
        files["callgrind"],
    ]
    shown = subprocess.run(command, capture_output=True, text=True, check=True)
    assert shown.stderr == ""
    inclusive = {
        name: int(cycles)
        for cycles, name in re.findall(r"^ *(\d+) .*toy\.s:(\w+)", shown.stdout, re.MULTILINE)
    }
    assert inclusive == {"run": BLOCK, "add_key": ADD_KEY + ADVANCE, "advance": ADVANCE, "schedule": SCHEDULE}


def test_wrong_firmware_gets_no_profile(tmp_path):
    with pytest.raises(cm.Failure, match="expected"):
        cm.profile(toy(tmp_path, "run: rts"), targets="hc05")
