"""The readers, on small files of our own. The values are those of the example in FIPS 197, appendix C.1."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ciphermeter as cm
from ciphermeter.vectors import read_cases
from support import run_cli

K, P, C = (
    "000102030405060708090a0b0c0d0e0f",
    "00112233445566778899aabbccddeeff",
    "69c4e0d86a7b0430d8cdb78070b4c55a",
)


def spaced(value, mark=" "):
    return bytes.fromhex(value).hex(mark)


FORMS = {
    "plain": f"# a comment\n{K} {P} {C}\n",
    "trailing comment": f"{K} {P} {C} # from the standard\n",
    "prefixed": f"0x{K} 0X{P} 0x{C}",
    "csv": f"{K},{P},{C}\n",
    "title and header": f'AES vectors, 2026\n\nKey;Plaintext;Ciphertext\n"{K}";"{P}";"{C}"\n;;\n',
    "other columns": f"no,ciphertext (hex),key_hex,plain text,note\n1,{C},{K},{P},first\n",
    "spreadsheet text": f'key,pt,ct\n\'{K},="{P}",{C}\n',
    "tabs and spaced hex": "\t".join(map(spaced, (K, P, C))),
    "wide gaps": "   ".join(map(spaced, (K, P, C))),
    "colons": " ".join(spaced(value, ":") for value in (K, P, C)),
    "markdown": f"| key | plaintext | ciphertext |\n|---|---|---|\n| {K} | {P} | {C} |\n",
    "over two lines": f"{K}\n  {P} {C}\n",
    "letters": f"title: one\nk: {K}\np: {P}\nc: {C}\n",
    "1998": f"KEYSIZE=128\n\nPT={P}\n\nI=1\nKEY={K}\nCT={C}\n",
    "gladman": f"BLOCKSIZE=128\nKEYSIZE=  128\nKEY=  {K}\nTEST= 1\nPT=   {P}\nCT=   {C}\n",
    "cavp": f"[DECRYPT]\n\nCOUNT = 0\nKEY = {K}\nCIPHERTEXT = {C}\nPLAINTEXT = {P}\n",
    "nessie": f"Set 1, vector#  0:\n   key={K[:16]}\n       {K[16:]}\n plain={P}\ncipher={C}\n",
    "botan": f"[AES-128]\nKey = {K}\nIn = {P}\nOut = {C}\n",
    "crypto++": f"AlgorithmType: SymmetricCipher\nName: AES/ECB\n"
    f"Key: {K}\nPlaintext: r1 {P}\nCiphertext: {C}\nTest: Encrypt",
}
SAVINGS = {
    "clean": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "notepad unicode": lambda text: text.encode("utf-16"),
    "dos": lambda text: text.replace(K, K.upper()).replace(C, C.upper()).encode() + b"\n\x1a",
    "old mac": lambda text: text.replace("\n", "\r").encode(),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_alike(tmp_path, form, saving):
    (tmp_path / "v").write_bytes(SAVINGS[saving](FORMS[form]))
    cases = read_cases(tmp_path / "v")
    assert [(case.key.hex(), case.plaintext.hex(), case.ciphertext.hex(), case.mode) for case in cases] == [
        (K, P, C, "ecb")
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "v: holds no test vectors"),
        (f"{K} {P} {C}\n{K} {P}\n", "v:2: expected key, plaintext and ciphertext, but found 2 values"),
        (
            f"{K} {P} {C[:-1]}\n{K} {P} {C}",
            "v:1: ciphertext: '69c4e0d86a7b0430d8cdb78070b4c55' has an odd number",
        ),
        (
            f"{K} {P} {C}\n{K} {P[:-1]}O {C}",
            "v:2: plaintext: '00112233445566778899aabbccddeefO' is not hex: it holds 'O'",
        ),
        (f"{K} {P} {C}\nand so on\n", "v:2: expected key"),
        (f"key,pt,ct\n1.23E+31,{P},{C}\n", "v:2: key: '1.23E+31' is a spreadsheet's rounded number"),
        (f"k: {K}\np: {P}\nk: {K}\np: {P}\nc: {C}\n", "v:1: this record has no 'c'"),
        (f"I=1\nKEY={K}\nPT={P}\nCT={C}\nI=2\nKEY={K}\n", "v:5: this record is not complete"),
        (f"[ENCRYPT]\nCOUNT = 0\nKEY = {K}\nPLAINTEXT = {P}\n", "v:3: this record has no 'ciphertext'"),
    ],
)
def test_a_damaged_file_is_refused_with_its_line(tmp_path, text, message):
    (tmp_path / "v").write_text(text)
    with pytest.raises(cm.InputError) as refusal:
        read_cases(tmp_path / "v")
    assert message in str(refusal.value)


@given(
    form=st.sampled_from(list(FORMS.values())),
    at=st.integers(0, 200),
    cut=st.integers(0, 40),
    junk=st.text(max_size=4),
)
def test_a_mutated_file_is_read_or_refused_cleanly(tmp_path_factory, form, at, cut, junk):
    path = tmp_path_factory.mktemp("fuzz") / "v"
    path.write_text(form[:at] + junk + form[at + cut :])
    try:
        assert read_cases(path)
    except cm.InputError as error:
        assert str(path) in str(error)


def check(tmp_path, text, *arguments):
    (tmp_path / "v").write_text(text)
    return run_cli("check", "aes", "-t", "host", "-i", "portable", "--vectors", tmp_path / "v", *arguments)


def test_a_wrong_answer_shows_all_four_values(tmp_path):
    done = check(tmp_path, f"{K} {P} {C}\n{K} {P} {P}\n")
    assert done.returncode == 1
    for line in ("v:2", f"key      {K}", f"input    {P}", f"expected {P}", f"obtained {C}"):
        assert line in done.stderr


def test_other_sizes_are_counted_and_alone_never_pass(tmp_path):
    other = f"{K}0011 {P} {C}\n"
    some = check(tmp_path, f"{K} {P} {C}\n{other}")
    assert (some.returncode, "1: no build for 144-bit keys" in some.stdout) == (0, True)
    assert check(tmp_path, other).returncode == 1


def test_two_blocks_on_a_line_are_not_taken_for_a_wide_block(tmp_path):
    assert check(tmp_path, f"{K} {P}{P} {C}{C}\n").returncode == 0
    assert check(tmp_path, f"{K} {P}{P} {C}{P}\n").returncode == 1


@pytest.mark.parametrize(
    ("order", "positions"),
    [
        ("reversed", range(15, -1, -1)),
        ("swapped-bytes", [index ^ 3 for index in range(16)]),
        ("swapped-words", [index ^ 12 for index in range(16)]),
    ],
)
def test_another_byte_order_is_named_and_then_read(tmp_path, order, positions):
    line = " ".join(bytes(bytes.fromhex(value)[index] for index in positions).hex() for value in (K, P, C))
    refused = check(tmp_path, line)
    assert (refused.returncode, f"--byte-order {order}" in refused.stderr) == (1, True)
    assert check(tmp_path, line, "--byte-order", order).returncode == 0
