"""Leaks that compilers put into branch-free C, and profiles, each by its line of C."""

import json

import pytest

import ciphermeter as cm
from ciphermeter.errors import InputError
from cross_support import BUILDS, figures_of, need_compiler, xor_in_c
from support import run_cli

SOURCE = """\
#include <stdint.h>

uint32_t choose(uint32_t secret, uint32_t a, uint32_t b) {
    uint32_t mask = -(secret & 1);
    return (a & mask) | (b & ~mask);
}

uint32_t rotate(uint32_t x, uint8_t count) {
    return x << (count & 31) | x >> (-count & 31);
}
"""


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "tidy.c"
    path.write_text(SOURCE)
    return path


def prove(source, cpu, compiler, entry, secret, **public):
    need_compiler(cpu, compiler)
    options = {} if cpu == "z80" else {"cross_cc": compiler}
    return cm.prove_file(source, cpu=cpu, entry=entry, secrets=[secret], public=public, options=options)


@pytest.mark.parametrize("compiler", ["gcc", "clang", "zig"])
def test_a_variable_rotate_becomes_a_loop_on_the_avr(source, compiler):
    proof = prove(source, "avr", compiler, "rotate", "r20")
    assert proof.verdict == "leaks" and proof.witnesses[0].cycles != proof.witnesses[1].cycles
    assert {(place.file, place.line) for place in proof.places} == {("tidy.c", 9)}
    assert prove(source, "avr", compiler, "rotate", "r22", r20=5).verdict == "constant-flow"
    assert prove(source, "cortex-m0", compiler, "rotate", "r1").verdict == "constant-flow"


def test_a_mask_becomes_a_branch_on_the_cortex_m0(source):
    need_compiler("cortex-m0", "zig")
    arguments = ["--cpu", "cortex-m0", "--entry", "choose", "--secret", "r0", "--option", "cross_cc=zig"]
    done = run_cli("prove", source, *arguments, "--json")
    proof = json.loads(done.stdout)
    assert (done.returncode, proof["verdict"]) == (1, "leaks")
    assert [(place["line"], place["text"]) for place in proof["places"]] == [
        (5, "return (a & mask) | (b & ~mask);")
    ]
    assert {int(each["inputs"]["r0"], 16) & 1 for each in proof["witnesses"]} == {0, 1}
    assert prove(source, "cortex-m0", "gcc", "choose", "r0").verdict == "constant-flow"


def test_a_leak_is_traced_through_inlined_calls():
    (place, *_) = figures_of("rc6", "avr", "portable")["timing_places"]
    assert place["file"] == "lib/ciphermeter_words.h"
    assert (place["macros"][0]["macro"], place["macros"][0]["file"]) == ("cm_rotl32", "rc6/c/rc6.c")
    assert figures_of("rc6", "cortex-m0", "portable")["timing"] == "constant-flow"


@pytest.mark.parametrize(("cpu", "compiler"), [*BUILDS, ("z80", "gcc")])
def test_a_rare_leak_is_found_on_its_line(tmp_path, cpu, compiler):
    declaration = "volatile uint8_t n; void note(const uint8_t *k) { if (k[1] == 90 && k[2] == 7) n++, n++; }"
    folder = xor_in_c(tmp_path, declaration, "(note(s->key), in[i] ^ s->key[i])")
    figures = figures_of(folder, cpu, **({} if cpu == "z80" else {"cross_cc": compiler}))
    assert figures["timing"] == "leaks"
    assert {(place["file"], place["line"]) for place in figures["timing_places"]} == {("xor/xor.c", 4)}


def test_wrong_calls_are_refused(source):
    need_compiler("avr")
    with pytest.raises(InputError, match="has no function 'rotat'"):
        cm.prove_file(source, cpu="avr", entry="rotat", secrets=["r20"])
    with pytest.raises(InputError, match="no compiler is known for the hc05"):
        cm.prove_file(source, cpu="hc05", entry="rotate", secrets=["a"])
    with pytest.raises(InputError, match="unknown cross compiler 'icc'"):
        cm.prove_file(source, cpu="avr", entry="rotate", secrets=["r20"], options={"cross_cc": "icc"})


@pytest.mark.parametrize("cpu", ["avr", "cortex-m0", "z80"])
def test_a_profile_adds_up(cpu):
    need_compiler(cpu)
    (profile,) = cm.profile(
        "rc6", targets=cpu, implementations="portable", operations="encrypt", key_bits=128
    )
    for table in (profile.routines(), profile.macros(), profile.lines()):
        assert sum(cost.exclusive for cost in table) == profile.cycles()
        assert sum(cost.rom_bytes for cost in table) == profile.rom_bytes
    in_source = [cost for cost in profile.lines("block") if cost.name.startswith(("rc6/c/rc6.c:", "lib/"))]
    assert sum(cost.exclusive for cost in in_source) > 0.1 * profile.cycles("block")
    if cpu == "avr":
        assert {cost.name: cost.calls for cost in profile.routines("block")}["__mulsi3"] == 40


def test_far_jumps_and_switches_are_no_routines(tmp_path):
    need_compiler("cortex-m0")
    cases = " ".join(f"case {n}: v {sign}= {n + 3}; break;" for n, sign in enumerate("+^-|*&+"))
    declaration = f"""volatile uint32_t v;
__attribute__((noinline))
void wide(uint8_t n) {{ do {{ switch (n) {{ {cases} }} {"v += 1;" * 400} }} while (n--); }}"""
    folder = xor_in_c(tmp_path, declaration, "(wide(i), in[i] ^ s->key[i])")
    (profile,) = cm.profile(folder, targets="cortex-m0", options={"cross_cflags": "-Os"})
    costs = {cost.name: cost for cost in profile.routines("block") if cost.inclusive}
    (helper,) = costs.keys() - {"cm_encrypt", "wide"}
    assert costs["wide"].calls == 8 and costs[helper].exclusive < costs["wide"].exclusive / 50
