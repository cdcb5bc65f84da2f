"""Access to outside oracles and files. Without one a test skips, or fails under CI=true."""

import importlib
import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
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
