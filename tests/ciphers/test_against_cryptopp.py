"""Speck and Simon have one published vector each, so a library supplies more."""

from pathlib import Path

from ciphers_support import build, run
from support import need_file, need_program


def test_speck_and_simon_on_random_inputs(tmp_path):
    need_file("/usr/include/cryptopp/speck.h")
    oracle = tmp_path / "oracle"
    run([need_program("g++"), Path(__file__).with_name("cryptopp_cases.cpp"), "-o", oracle, "-lcrypto++"])
    lines = [line.split() for line in run([oracle]).splitlines()]
    for name in ("speck64", "speck128", "simon64", "simon128"):
        cases = [line[1:] for line in lines if line[0] == name]
        assert len(cases) == 50
        run([build(name).compile_driver([need_program("gcc"), "-O2"], tmp_path, cases)])
