"""Exported C and Verilog, built by the commands in their own README."""

import subprocess

import pytest

import ciphermeter as cm
from host_support import nist
from support import need_program
from toy_support import MANIFEST, edit, write_toy

COMBINATIONAL = """\
module toy #(parameter KEY_BITS = 8) (input [KEY_BITS-1:0] k, input [63:0] in, input on, output [63:0] out);
  genvar i;
  for (i = 0; i < 64; i = i + 8) begin : each_byte
    `include "parts/sum of two.vh"
  end
endmodule
"""
COMBINATIONAL_ENTRY = """
[[verilog]]
name = "wires"
files = "toy.v"
top = "toy"
architecture = "unrolled"
operations = ["encrypt"]
ports = { clk_i = "", key_i = "k", block_i = "in", block_o = "out", tied_high = "on" }
"""


def follow_readme(folder, more=""):
    (command,) = (line for line in (folder / "README.txt").read_text().splitlines() if " && " in line)
    command = command.replace(" && ", f" {more} && ")
    return subprocess.run(command, shell=True, cwd=folder, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize(("cipher", "key_bits"), [("serpent", 192), ("sha1", None)])
def test_built_in_c_builds_alone_without_a_warning(tmp_path, cipher, key_bits):
    cm.export(cipher, tmp_path, target="host", implementation="portable", key_bits=key_bits)
    done = follow_readme(tmp_path, "-std=c99 -Wall -Wextra -Werror")
    assert (done.returncode, done.stdout) == (0, "PASS\n"), done.stderr


def test_c_of_nists_interface_leaves_with_its_adapter(tmp_path):
    cm.export(nist(tmp_path), tmp_path / "out", target="host")
    assert follow_readme(tmp_path / "out").stdout == "PASS\n"


def test_c_self_test_notices_a_change_and_wrong_c_is_not_written(tmp_path):
    toy = write_toy(tmp_path)
    cm.export(toy, tmp_path / "out", target="host")
    for folder in (tmp_path / "out", toy):
        edit(folder / "toy.c", "in[i] -", "in[i] +")
    done = follow_readme(tmp_path / "out")
    assert (done.returncode, done.stdout) == (1, "FAIL\n")
    with pytest.raises(cm.Failure, match="decrypt"):
        cm.export(toy, tmp_path / "wrong", target="host")
    assert not (tmp_path / "wrong").exists()


def test_built_in_circuit_passes_its_bench_which_notices_a_change(tmp_path):
    need_program("iverilog")
    cm.export("present", tmp_path, target="asic", implementation="iterative", key_bits=128)
    done = follow_readme(tmp_path)
    assert (done.returncode, done.stdout[:4], done.stderr) == (0, "PASS", "")
    edit(tmp_path / "present.v", "c56b_90ad", "5c6b_90ad")
    done = follow_readme(tmp_path)
    assert done.returncode != 0 and "FAIL" in done.stdout


def test_circuit_with_its_own_ports_and_no_clock(tmp_path):
    need_program("iverilog")
    toy = write_toy(tmp_path, manifest=MANIFEST + COMBINATIONAL_ENTRY)
    (toy / "toy.v").write_text(COMBINATIONAL)
    (toy / "parts").mkdir()
    (toy / "parts/sum of two.vh").write_text("assign out[i+:8] = on ? in[i+:8] + k[i+:8] : 8'd0;\n")
    cm.export(toy, tmp_path / "out", target="asic")
    done = follow_readme(tmp_path / "out")
    assert (done.returncode, done.stdout[:4]) == (0, "PASS"), done.stderr
