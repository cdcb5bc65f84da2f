"""One test case, whatever file format it came from."""

from dataclasses import dataclass
from enum import StrEnum


class Mode(StrEnum):
    """How a case leads from its input to its output."""

    ECB = "ecb"
    CBC = "cbc"
    ECB_CHAIN = "ecb-chain"
    """`steps` times: y = F(x), x = y."""
    CBC_ENCRYPT_CHAIN = "cbc-encrypt-chain"
    """`steps` times: y = E(x ^ v), (x, v) = (v, y)."""
    CBC_DECRYPT_CHAIN_1998 = "cbc-decrypt-chain-1998"
    """`steps` times: y = D(x) ^ v, (x, v) = (y, x)."""
    CBC_DECRYPT_CHAIN_CAVP = "cbc-decrypt-chain-cavp"
    """`steps` times: y = D(x) ^ v, (x, v) = (the y before, or the IV at first, x)."""


@dataclass(frozen=True)
class Case:
    """A known answer. For a compression step, `key` is the chaining value and `ciphertext` the next one."""

    key: bytes
    plaintext: bytes
    ciphertext: bytes
    place: str = ""
    """File and line, for messages."""
    mode: Mode = Mode.ECB
    iv: bytes = b""
    steps: int = 1
