"""`cm.cipher`."""

import array
import hashlib
import random
import subprocess
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest

import ciphermeter as cm
from ciphermeter.targets.host import library
from host_support import CIPHERTEXT, ENCRYPT, KEY, OURS, PLAINTEXT, changed, nist, ours
from support import need_program


@pytest.fixture(scope="module")
def aes():
    return cm.cipher("aes")


@pytest.mark.parametrize("key_bytes", [16, 32])
def test_agrees_with_openssl_across_slices(aes, key_bytes, monkeypatch):
    monkeypatch.setattr(library, "SLICE_BYTES", 1000)
    chance = random.Random(key_bytes)
    key, data = chance.randbytes(key_bytes), chance.randbytes(16 * 333)
    command = [need_program("openssl"), "enc", f"-aes-{8 * key_bytes}-ecb", "-nopad", "-K", key.hex()]
    expected = subprocess.check_output(command, input=data)
    assert aes.encrypt(key, data) == expected and aes.decrypt(key, expected) == data


def test_compress_chains_to_a_sha1_digest():
    message = bytes(range(119))
    padded = message + b"\x80" + (8 * len(message)).to_bytes(8)
    start = bytes.fromhex("67452301efcdab8998badcfe10325476c3d2e1f0")
    assert cm.cipher("sha1").compress(start, padded) == hashlib.sha1(message).digest()


def test_takes_any_contiguous_buffer(aes):
    key, data = bytes(16), bytes(range(64))
    buffers = (bytearray(data), memoryview(b"x" + data)[1:], array.array("I", data))
    assert {aes.encrypt(bytearray(key), buffer) for buffer in buffers} == {aes.encrypt(key, data)}
    assert aes.encrypt(key, b"") == b""


def test_allocates_nothing_but_the_result(aes):
    data = bytearray(1 << 20)
    aes.encrypt(bytes(16), b"")
    tracemalloc.start()
    aes.encrypt(bytes(16), data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.05 * len(data)
    data.clear()  # The buffer has been released.


def test_gil_is_released(tmp_path):
    """Two calls on a marked block wait for each other inside the C, which they can only without the GIL."""
    meet = """extern int usleep(unsigned); static volatile int inside;
    if (!memcmp(in, "together", 8)) {
        __sync_fetch_and_add(&inside, 1);
        for (int i = 0; i < 5000 && inside < 2; i++) usleep(1000);
        memset(out, inside, 8);
        return;
    }"""
    xtea = cm.cipher(ours(tmp_path, (ENCRYPT, meet + ENCRYPT)))
    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(xtea.encrypt, [bytes(16)] * 2, [b"together"] * 2)) == [b"\2" * 8] * 2


def test_threads_with_different_keys_do_not_mix(aes):
    keys, data = [bytes([n]) * 16 for n in range(8)] * 20, bytes(1 << 14)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(aes.encrypt, keys, [data] * len(keys))) == [
            aes.encrypt(key, data) for key in keys
        ]


def test_other_block_size_and_rounds(aes):
    key, data = bytes(16), bytes(32)
    wide, short = cm.cipher("rijndael", block_bits=256), cm.cipher("rijndael", rounds=8)
    assert len({each.encrypt(key, data) for each in (aes, wide, short)}) == 3
    assert all(each.decrypt(key, each.encrypt(key, data)) == data for each in (wide, short))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda aes: aes.encrypt(bytes(15), bytes(16)), "16 or 24 or 32 bytes, not 15"),
        (lambda aes: aes.encrypt(b"", bytes(16)), "not 0"),
        (lambda aes: aes.encrypt(bytes(16), bytes(17)), "whole blocks of 16 bytes, not 17"),
        (lambda aes: aes.encrypt(bytes(16), memoryview(bytes(32))[::2]), "not contiguous"),
        (lambda aes: aes.compress(bytes(16), bytes(16)), "cannot compress"),
        (lambda _: cm.cipher("rijndael", block_bits=64), "no block size of 64"),
        (lambda _: cm.cipher("rijndael", rounds=0), "round"),
        (lambda _: cm.cipher("serpant"), "did you mean 'serpent'"),
    ],
)
def test_wrong_call_is_refused(aes, call, message):
    with pytest.raises(cm.InputError, match=message):
        call(aes)


def test_new_object_starts_no_program(aes, monkeypatch):
    expected = aes.encrypt(bytes(16), bytes(16))
    monkeypatch.setattr(subprocess, "Popen", None)
    assert cm.cipher("rijndael").encrypt(bytes(16), bytes(16)) == expected


def test_new_object_sees_an_edited_folder(tmp_path):
    folder = ours(tmp_path)
    assert cm.cipher(folder).encrypt(bytes.fromhex(KEY), bytes.fromhex(PLAINTEXT)).hex() == CIPHERTEXT
    (folder / "xtea.c").write_text(changed(OURS, (ENCRYPT, "")))
    with pytest.raises(cm.Failure):
        cm.cipher(folder).encrypt(bytes(16), bytes(8))


def test_crashing_code_never_enters_python(tmp_path):
    with pytest.raises(cm.Failure, match="mine: crashes"):
        cm.cipher(ours(tmp_path, (ENCRYPT, "abort();"))).encrypt(bytes(16), bytes(8))


def test_library_itself_is_checked(tmp_path):
    only_there = "\n#ifndef malloc\nout[0]++;\n#endif\n"  # Only the harness renames the allocator.
    with pytest.raises(cm.Failure, match="fails the known answer"):
        cm.cipher(ours(tmp_path, (ENCRYPT, ENCRYPT + only_there))).encrypt(bytes(16), bytes(8))


def test_broken_and_foreign_paths_are_passed_over(tmp_path):
    others = '[[c]]\nname = "broken"\nfiles = "broken.c"\n'
    others += '[[c]]\nname = "foreign"\nfiles = "xtea.c"\nfeatures = "none"'
    folder = ours(tmp_path, entry=others)
    (folder / "broken.c").write_text(changed(OURS, (ENCRYPT, "")))
    with pytest.warns(RuntimeWarning, match="broken") as caught:
        assert cm.cipher(folder).encrypt(bytes.fromhex(KEY), bytes.fromhex(PLAINTEXT)).hex() == CIPHERTEXT
    assert [each.filename for each in caught] == [__file__]


def test_nist_submission_takes_several_unaligned_blocks(tmp_path):
    data = memoryview(b"x" + bytes.fromhex(PLAINTEXT * 3))[1:]
    assert cm.cipher(nist(tmp_path)).encrypt(bytes.fromhex(KEY), data).hex() == CIPHERTEXT * 3
