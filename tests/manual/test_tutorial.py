"""The tutorial, followed to the letter, and the folder that `new` writes."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import ciphermeter as cm
from support import ROOT, need_program, run_cli

TUTORIAL = (ROOT / "docs/tutorial.md").read_text()
EXAMPLE = ROOT / "examples/xtea"


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", TUTORIAL, re.MULTILINE | re.DOTALL)


def test_each_command_works_and_prints_what_is_shown(tmp_path):
    shutil.copytree(EXAMPLE, tmp_path / "examples/xtea")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for step in "".join(blocks("console")).split("$ ")[1:]:
        command, *shown = step.splitlines()
        done = subprocess.run(
            command, shell=True, cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True, text=True
        )
        assert done.returncode == 0, f"{command}\n{done.stderr}"
        assert all(line in done.stdout + done.stderr for line in shown), f"{command}\n{done.stderr}"
    reported = cm.Results.load(tmp_path / "xtea-report/results.json")
    assert {row.cipher for row in reported if row.ok} == {"xtea", "rijndael"}


def test_the_code_that_is_shown_is_the_examples():
    sources = [path.read_text() for path in EXAMPLE.rglob("*") if path.is_file()]
    for excerpt in (blocks("toml")[0], *blocks("c"), *blocks("asm")):
        assert any(excerpt in source for source in sources), excerpt


def test_a_folder_adds_a_routine_to_a_built_in_cipher(tmp_path):
    build = {"key_bits": 128, "implementation": "compact", "operation": "encrypt"}
    cm.export("aes", tmp_path / "exported", target="hc05", **build)
    (tmp_path / "cipher.toml").write_text(blocks("toml")[1])
    shutil.copy(tmp_path / "exported/firmware.s", tmp_path / "aes.s")
    (row,) = cm.measure(tmp_path, implementations="mine")
    contract = json.loads((tmp_path / "exported/contract.json").read_text())
    assert (row.cipher, row.cycles_block) == ("rijndael", contract["cycles_block"])


def test_a_new_folder_is_measured_on_the_four_platforms(tmp_path):
    folder = tmp_path / "mon café"
    assert run_cli("new", folder).returncode == 0
    targets = ("host", "hc05", "z80", "asic")

    def at_home(rows):
        """Leave out the C on the Z80, which is skipped where SDCC is missing."""
        return [row for row in rows if (row.implementation, row.target) != ("portable", "z80")]

    assert [check.status for check in at_home(cm.check(folder, targets=targets))] == ["ok"] * len(targets)
    rows = at_home(cm.measure(folder, targets=targets))
    assert {(row.cipher, row.target, row.status) for row in rows} == {("mon café", t, "ok") for t in targets}
    assert {row.timing for row in rows if row.implementation == "loop"} == {"constant-flow"}


def test_new_writes_only_what_the_targets_need(tmp_path):
    written = cm.new(tmp_path / "toy", targets="z80-cop")
    assert [path.name for path in written] == ["cipher.toml", "vectors.txt", "cipher.c", "z80.s"]
    assert cm.measure(tmp_path / "toy", targets="z80-cop", implementations="loop").passed


def test_new_overwrites_nothing_unasked(tmp_path):
    (tmp_path / "cipher.c").write_text("mine")
    refused = run_cli("new", tmp_path)
    assert (refused.returncode, "--force" in refused.stderr) == (2, True)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("cipher.c", "mine")]
    assert run_cli("new", tmp_path, "--force").returncode == 0
    assert "cm_encrypt" in (tmp_path / "cipher.c").read_text()


def test_new_names_the_nearest_target(tmp_path):
    with pytest.raises(cm.InputError, match="hc05"):
        cm.new(tmp_path / "toy", targets="hc5")
    assert not (tmp_path / "toy").exists()


def test_the_sources_to_learn_from_are_free_of_warnings(tmp_path):
    cm.new(tmp_path / "toy")
    for circuit in (tmp_path / "toy/cipher.v", EXAMPLE / "rtl/xtea.v"):
        subprocess.run([need_program("verilator"), "--lint-only", "-Wall", circuit], check=True)
    strict = {"cflags": "-O2 -Wall -Wextra -Werror", "deep_checks": False}
    checks = cm.check(tmp_path / "toy", EXAMPLE, targets="host", options=strict)
    assert [check.status for check in checks] == ["ok", "ok"]
