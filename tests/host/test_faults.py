"""Each fault is planted in sound C, and must be called by its name."""

import shutil

import pytest

from ciphermeter.targets.host import HOST, protocol
from host_support import (
    CIPHERTEXT,
    DECRYPT,
    ENCRYPT,
    KEY,
    PLAINTEXT,
    SETUP,
    failure_of,
    job_of,
    notes_of,
    ours,
)
from support import line_of, need_program, run_cli

BULK = """void cm_encrypt_blocks(const struct cm_schedule *s, const uint8_t *in, uint8_t *out, size_t n) {
    for (size_t i = 0; i < n; i++) cm_encrypt(s, in + 8 * (i % 512), out + 8 * i);
}
void cm_decrypt("""

FAULTS = {
    "shared memory": (ENCRYPT, "memset(out, 0, 8);" + ENCRYPT, "fails when input and output share memory"),
    "leak": (SETUP, SETUP + "if (!malloc(64)) abort();", "key set-up leaks memory"),
    "leaked copy": (SETUP, SETUP + 'if (!strdup("00ff")) abort();', "key set-up leaks memory"),
    "aligned leak": (SETUP, SETUP + "if (!aligned_alloc(64, 64)) abort();", "key set-up leaks memory"),
    "past output": (ENCRYPT, ENCRYPT + "out[8] = 0;", "writes past a buffer: the output"),
    "before output": (ENCRYPT, ENCRYPT + "out[-1] = 0;", "writes past a buffer: the output"),
    "past schedule": (SETUP, SETUP + "((volatile word *)s)[64] = 1;", "writes past a buffer: the schedule"),
    "key written": (SETUP, SETUP + "*(uint8_t *)key = 0;", "writes to its key"),
    "fresh schedule": ("k[i] = sum", "k[i] ^= sum", "depends on uninitialised memory"),
    "fresh heap": (SETUP, SETUP + "word *p = malloc(4); s->k[0] ^= *p; free(p);", "depends on uninitialised"),
    "fresh stack": (SETUP, SETUP + "volatile word w[40]; s->k[0] ^= w[7];", "depends on uninitialised"),
    "counter": (SETUP, SETUP + "static word n; s->k[0] += n++;", "depends on an earlier call"),
    "first key kept": (
        SETUP,
        "static word k[64]; if (!k[1]) expand(k, key); memcpy(s, k, sizeof k);",
        "depends on an earlier call",
    ),
    "static subkeys": ("s->k", "subkeys", "depends on an earlier call: the answer changes when another key"),
    "alignment": (ENCRYPT, "assert((uintptr_t)in % 4 == 0);" + ENCRYPT, "fails on unaligned buffers"),
    "bulk": ("void cm_decrypt(", BULK, "fails on several blocks at once"),
    "long": ("unsigned int word", "unsigned long int word", "assumes a 32-bit long"),
    "crash": (ENCRYPT, "*(volatile int *)8 = 0;", "crashes: it was killed by SIGSEGV"),
    "exit": (ENCRYPT, 'fputs("no licence", stderr); exit(0);', "exited with status 0\nno licence"),
    "syntax": (ENCRYPT, "forwards(", "xtea.c:3"),
    "missing function": ("void cm_decrypt(", "void decrypt(", "cm_decrypt"),
}


@pytest.mark.parametrize("case", FAULTS)
def test_fault_is_named(tmp_path, case):
    old, new, name = FAULTS[case]
    folder = ours(tmp_path, (old, new), ("CM_SCHEDULE_SIZE;", "CM_SCHEDULE_SIZE; word subkeys[64];"))
    assert name in failure_of(job_of(folder))


def test_sound_code_passes_though_it_prints_and_frees(tmp_path):
    chatty = (
        SETUP + 'puts("key set"); getchar(); free(malloc(9)); static void *once; if (!once) once = malloc(9);'
    )
    assert notes_of(job_of(ours(tmp_path, (SETUP, chatty)))) == ""


def test_a_write_past_the_output_is_not_blamed_on_shared_memory(tmp_path):
    message = failure_of(job_of(ours(tmp_path, (ENCRYPT, ENCRYPT + "out[8] = 0;"))))
    assert message == "writes past a buffer: the output"


def test_mismatch_shows_all_four_values(tmp_path):
    message = failure_of(job_of(ours(tmp_path, (ENCRYPT, ENCRYPT + "out[7] ^= 1;"))))
    assert all(value in message for value in (KEY, PLAINTEXT, CIPHERTEXT, CIPHERTEXT[:-1] + "4"))
    assert message.startswith("wrong answer")


def test_bad_decryption_costs_only_its_own_row(tmp_path):
    folder = ours(tmp_path, (DECRYPT, ENCRYPT))
    assert "decryption does not invert encryption" in failure_of(job_of(folder, "decrypt"))
    assert notes_of(job_of(folder, "encrypt")) == ""


def test_undefined_behaviour_is_told_from_a_slip(tmp_path):
    overflow = "volatile int most = 0x7FFFFFFF; int n = most, m = n + 1; if (m > n) s->k[0] ^= 1;"
    need_program("clang")
    assert "right when compiled with -O0" in failure_of(
        job_of(ours(tmp_path, (SETUP, SETUP + overflow)), cc="clang")
    )


def test_endless_loop_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(protocol, "CPU_SECONDS", 1)
    monkeypatch.setattr(protocol, "BLOCKS_A_SECOND", 10**9)
    assert failure_of(job_of(ours(tmp_path, (ENCRYPT, "for (;;);")))).startswith("hangs")


def test_endless_sleep_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(protocol, "WALL_SECONDS", 0.2)
    monkeypatch.setattr(protocol, "BLOCKS_A_SECOND", 10**9)
    folder = ours(tmp_path, (ENCRYPT, "extern int pause(void); pause();"))
    assert failure_of(job_of(folder)).startswith("hangs")


def test_fix_allows_for_a_long_and_says_so(tmp_path):
    folder = ours(tmp_path, ("unsigned int word", "unsigned long word"), entry='fixes = "32-bit-long"')
    assert "32-bit-long" in notes_of(job_of(folder))


def test_write_past_a_local_array_is_found_by_line(tmp_path):
    overrun = (
        SETUP + "\nvolatile uint8_t small[5] __attribute__((aligned(32)));"
    )  # The padding takes the hit.
    overrun += "volatile int i = 5; small[i] = key[0];"
    folder = ours(tmp_path, (SETUP, overrun))
    message = failure_of(job_of(folder, deep_checks=True))
    assert (
        f"writes past a buffer: AddressSanitizer reports a stack-buffer-overflow at {folder.name}/xtea.c:"
        in message
    )
    assert f"xtea.c:{line_of(folder / 'xtea.c', 'small[5]')}" in message


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_secret_branches_and_addresses_are_found_by_line(tmp_path, compiler):
    need_program("valgrind"), need_program(compiler)
    leaky = "static volatile int seen, table[256];\nif (in[0] & 1) seen++;\nseen = table[s->k[0] & 255];\n"
    folder = ours(tmp_path, (ENCRYPT, leaky + ENCRYPT))
    row = HOST.measure(job_of(folder, deep_checks=True, cc=compiler))
    assert row["secret_check"] == "found"
    assert row["secret_uses"] == [
        {"kind": "branch", "file": f"{folder.name}/xtea.c", "line": line_of(folder / "xtea.c", "in[0] & 1")},
        {"kind": "address", "file": f"{folder.name}/xtea.c", "line": line_of(folder / "xtea.c", "& 255")},
    ]


def test_constant_time_code_is_clean_also_through_nist(tmp_path):
    need_program("valgrind")
    job = job_of(ours(tmp_path), deep_checks=True, through_nist=True)
    assert notes_of(job).endswith("Valgrind saw no secret-dependent branch or address")


def test_valgrind_finds_undefined_memory_that_junk_does_not_expose(tmp_path):
    need_program("valgrind")
    folder = ours(tmp_path, (SETUP, SETUP + "\nvolatile word w[2]; if (w[1] == 12345) abort();"))
    message = failure_of(job_of(folder, deep_checks=True))
    assert (
        message.startswith("depends on uninitialised memory")
        and f"xtea.c:{line_of(folder / 'xtea.c', '12345')}" in message
    )


def test_without_valgrind_the_row_says_not_checked(tmp_path, monkeypatch):
    which = shutil.which
    monkeypatch.setattr(shutil, "which", lambda name: None if name == "valgrind" else which(name))
    notes = notes_of(job_of(ours(tmp_path), deep_checks=True))
    assert "were not checked: Valgrind is not installed" in notes


def test_the_commands_say_which_operation_depends_on_a_secret(tmp_path):
    need_program("valgrind")
    folder = ours(tmp_path, (ENCRYPT, "static volatile int seen; if (in[0] & 1) seen++;" + ENCRYPT))
    finding = f"secret-dependent branches at {folder.name}/xtea.c:{line_of(folder / 'xtea.c', 'seen++')}"
    assert f"encrypt, 128-bit key: {finding}" in run_cli("check", folder, "-t", "host", "-j", "1").stderr
    assert finding in run_cli("measure", folder, "-t", "host", "--operation", "encrypt", "-j", "1").stderr
