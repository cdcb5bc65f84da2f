"""The search's circuits compute the S-box that was asked for."""

import random
import re
import subprocess

import pytest

from ciphers_support import build_tool, run


@pytest.fixture(scope="module")
def search(tmp_path_factory):
    return build_tool("sbox_search/search.c", tmp_path_factory.mktemp("search"))


def evaluate(macro, value):
    """The macro's assignments are Python's too."""
    signals = {f"x{bit}": value >> bit & 1 for bit in range(4)}
    for assignment in re.findall(r"\w+ = [^,;]+", macro):
        exec(assignment, {}, signals)
    return sum((signals[f"x{bit}"] & 1) << bit for bit in range(4))


@pytest.mark.parametrize("seed", range(4))
def test_random_boxes_and_their_inverses(search, seed):
    box = random.Random(seed).sample(range(16), 16)
    digits = "".join(f"{value:x}" for value in box)
    forward = run([search, "BOX", digits, "20000"])
    inverse = run([search, "BOX", f"~{digits}", "20000", "3030", "1010"])
    assert [evaluate(forward, value) for value in range(16)] == box
    assert [evaluate(inverse, value) for value in box] == list(range(16))


def test_it_reaches_the_best_known_count_for_present(search):
    assert "14 gates" in run([search, "BOX", "c56b90ad3ef84712", "500000"])


@pytest.mark.parametrize("box", ["0123", "c56b90ad3ef84711", "c56b90ad3ef8471g", "0123456789abcdef"])
def test_a_bad_box_is_refused(search, box):
    done = subprocess.run([search, "BOX", box, "10"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert "usage" in done.stderr
