"""Reading text as people save it, and writing files whole or not at all."""

import codecs
import os
import stat
import uuid
from pathlib import Path

from ciphermeter.errors import InputError

MAX_FILE_BYTES = 64 << 20

_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """Read a regular file of at most `limit` bytes, or raise `InputError`."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError("is a folder" if path.is_dir() else "is not a regular file", path)
        if status.st_size > limit:
            raise InputError(f"has {status.st_size:,} bytes; the limit is {limit:,}", path)
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from None
    except ValueError:
        raise InputError(f"{str(path)!r} is not a valid file name") from None


def decode_text(raw: bytes) -> str:
    """Decode UTF-8, marked UTF-16 or a legacy code page; end lines in LF and stop at a DOS Ctrl-Z."""
    encoding = next((name for mark, name in _MARKS if raw.startswith(mark)), None)
    try:
        text = raw.decode(encoding or "utf-8", errors="replace" if encoding else "strict")
    except UnicodeDecodeError:
        text = raw.decode("cp1252", errors="replace")
    return text.partition("\x1a")[0].replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """Read a text file, however it was saved."""
    return decode_text(read_bytes(path, limit))


def check_writable(directory: Path) -> None:
    """Find out before a long run, and not after it, that its output cannot be written."""
    existing = next(path for path in (directory, *directory.absolute().parents) if os.path.lexists(path))
    if not existing.is_dir() or not os.access(existing, os.W_OK | os.X_OK):
        raise InputError("cannot be written: it is not a folder that you may write to", existing)


def write_whole(path: Path, content: str | bytes) -> None:
    """Replace `path` in one step, so that no reader and no interruption meets half a file."""
    data = content.encode() if isinstance(content, str) else content
    draft = path.parent / f".{uuid.uuid4().hex}.part"
    try:
        if path.exists() and not path.is_file() and not path.is_dir():
            path.write_bytes(data)  # A device or pipe, such as /dev/stdout, must not be renamed over.
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(data)
            draft.replace(os.path.realpath(path))
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", path) from None
