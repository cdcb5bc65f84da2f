"""Access to files, programs and outside oracles. Without one a test skips, or fails under CI=true."""

import importlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
CIPHERS = ROOT / "python/ciphermeter/ciphers"
SHARED = ROOT.parent / "shared"


def missing(reason):
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


def need_program(name):
    return shutil.which(name) or missing(f"{name} is not installed")


def need_module(name):
    try:
        return importlib.import_module(name)
    except ImportError:
        return missing(f"the Python package {name} is not installed")


def need_file(path):
    return Path(path) if Path(path).exists() else missing(f"{path} is missing")


def need_shared(relative):
    return need_file(SHARED / relative)


def run_cli(*arguments, **options):
    """Run the command line as a user would, and insist that it never shows a traceback."""
    command = [sys.executable, "-m", "ciphermeter", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
    assert "Traceback" not in done.stderr, done.stderr
    return done


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def line_of(path, text):
    (number,) = [number for number, line in enumerate(path.read_text().split("\n"), 1) if text in line]
    return number
