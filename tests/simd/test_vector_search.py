"""The search's circuits of vector gates compute the S-box that was asked for."""

import random
import re
import subprocess

import pytest

from ciphers_support import build_tool, run


@pytest.fixture(scope="module")
def search(tmp_path_factory):
    return build_tool("sbox_search/vector_search.c", tmp_path_factory.mktemp("search"))


def outputs(function, size):
    """The function's assignments are Python's too."""
    flips = int(found[1]) if (found := re.search(r"_flips = (\d+)", function)) else 0
    assignments = re.findall(r"(?:t\d+|y\[\d\]) = (?:cm_ternary\(.*?\)|[^,;]+)", function)
    for value in range(size):
        signals = {
            "x": [(value ^ flips) >> bit & 1 for bit in range(6)],
            "y": [None] * 4,
            "cm_ternary": lambda a, b, c, table: table >> (4 * a + 2 * b + c) & 1,
        }
        exec("\n".join(assignments), signals)
        yield sum(bit << n for n, bit in enumerate(signals["y"]))


@pytest.mark.parametrize("gates", ["ternary", "plain"])
@pytest.mark.parametrize(("size", "seed"), [(16, 0), (16, 1), (64, 2), (64, 3)])
def test_random_boxes(search, gates, size, seed):
    box = [n % 16 for n in random.Random(seed).sample(range(size), size)]
    function = run([search, "box", gates, "".join(f"{value:x}" for value in box), "1000"])
    assert list(outputs(function, size)) == box
    assert ("cm_ternary" in function) == (gates == "ternary")


@pytest.mark.parametrize("gates", ["ternary", "plain"])
@pytest.mark.parametrize("digits", ["38f1a65bed42709c", "0123456789abcdef", "fedcba9876543210"])
def test_inverses_and_boxes_that_need_no_gate(search, gates, digits):
    inverse = list(outputs(run([search, "box", gates, f"~{digits}", "1000"]), 16))
    assert [inverse[int(digit, 16)] for digit in digits] == list(range(16))


@pytest.mark.parametrize(
    "arguments",
    ["plain 0123 9", "plain 38f1a65bed427099 9", "nand 38f1a65bed42709c 9", "plain 38f1a65bed42709c 0"],
)
def test_a_bad_call_is_refused(search, arguments):
    done = subprocess.run([search, "box", *arguments.split()], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "") and "usage" in done.stderr
