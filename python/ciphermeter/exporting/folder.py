"""Writes a set of files: all of them or none, and over nothing unasked."""

import os
import shutil
import uuid
from collections.abc import Mapping
from pathlib import Path

from ciphermeter.errors import InputError


def write_folder(folder: Path, files: Mapping[str, str | bytes], *, force: bool) -> None:
    """Put `files`, whose names have no folders, in `folder`. Its other files are left alone."""
    try:
        exists = os.path.lexists(folder)
        if exists:
            _refuse_clashes(folder, list(files), force)
        else:
            folder.parent.mkdir(parents=True, exist_ok=True)
        draft = (folder if exists else folder.parent) / f".{uuid.uuid4().hex}.part"
        try:
            draft.mkdir()
            for name, content in files.items():
                (draft / name).write_bytes(content.encode() if isinstance(content, str) else content)
            if exists:
                for name in files:
                    (draft / name).replace(folder / name)
            else:
                draft.rename(folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", folder) from None


def _refuse_clashes(folder: Path, names: list[str], force: bool) -> None:
    if not folder.is_dir():
        raise InputError("is not a folder", folder)
    clashes = sorted(name for name in names if os.path.lexists(folder / name))
    for name in clashes:
        if (folder / name).is_dir():
            raise InputError("is a folder", folder / name)
    if clashes and not force:
        more = f" and {len(clashes) - 1} more" if len(clashes) > 1 else ""
        raise InputError(f"already holds {clashes[0]}{more}; --force replaces what is there", folder)
