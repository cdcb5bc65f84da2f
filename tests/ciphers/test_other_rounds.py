"""Round counts other than a cipher's own."""

import csv

import pytest

from ciphermeter import catalog
from ciphers_support import SANITIZE, STRICT, build, builds, run
from support import need_program, need_shared

COUNTING = "000102030405060708090a0b0c0d0e0f"


@pytest.mark.parametrize("subject", [b for b in builds(0) if b.implementation.name == "portable"], ids=str)
@pytest.mark.parametrize("end", ["least", "most"])
def test_the_extreme_counts_invert_and_stay_in_bounds(subject, end, tmp_path):
    rounds = getattr(subject.cipher.other_rounds, end)
    if rounds == subject.cipher.rounds[subject.block_bits][subject.key_bits]:
        rounds -= subject.cipher.other_rounds.step
    compiler = [need_program("gcc"), *STRICT, "-fsanitize=bounds,shift", SANITIZE[1]]
    run([subject.compile_driver(compiler, tmp_path, rounds=rounds, round_trip=True)])


def test_every_count_of_bihams_is_allowed():
    with need_shared("papers/biham.csv").open() as table:
        rows = [row for row in csv.DictReader(table) if row["minimal_rounds"]]
    assert len(rows) == 13
    for row in rows:
        allowed = catalog.load(row["cipher"]).other_rounds
        assert int(row["minimal_rounds"]) in range(allowed.least, allowed.most + 1, allowed.step), row


def test_rc6_agrees_with_cryptopp_at_other_counts(tmp_path):
    lines = need_shared("ciphers/rc6/kat-rounds.txt").read_text().splitlines()
    cases = [line.split() for line in lines if not line.startswith("#")]
    assert cases
    for rounds, *case in cases:
        subject = build("rc6", key_bits=4 * len(case[0]))
        run([subject.compile_driver([need_program("gcc")], tmp_path, [case], int(rounds))])


@pytest.mark.parametrize(
    ("name", "rounds", "ciphertext"),
    [
        ("dfc", 9, "c9499be6bb2746cbdc853213a1e283ca"),
        ("deal", 9, "45eb51074fd0f5812455b7b40cabcc32"),
        ("magenta", 10, "3e317a58079abf37237e8bcb9b6530b5"),
    ],
)
def test_lengthened_ciphers_agree_with_another_program(name, rounds, ciphertext, tmp_path):
    cases = [(COUNTING, COUNTING, ciphertext)]
    run([build(name).compile_driver([need_program("gcc")], tmp_path, cases, rounds)])
