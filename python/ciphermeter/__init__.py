"""What a block cipher costs on a smart card, in silicon and on a PC.

The names here are the public interface, described in docs/python.md. The modules behind them may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ciphermeter.errors import Error, Failure, InputError, Unavailable
from ciphermeter.version import VERSION as __version__

if TYPE_CHECKING:
    from ciphermeter.api import check as check
    from ciphermeter.api import list_ciphers as list_ciphers
    from ciphermeter.api import measure as measure
    from ciphermeter.api import study as study
    from ciphermeter.api import write_report as write_report
    from ciphermeter.assembler import assemble as assemble
    from ciphermeter.exporting import export as export
    from ciphermeter.fitting import fit as fit
    from ciphermeter.machine import Machine as Machine
    from ciphermeter.native import cipher as cipher
    from ciphermeter.profiling import Profile as Profile
    from ciphermeter.profiling import profile as profile
    from ciphermeter.proof import prove as prove
    from ciphermeter.proof import prove_file as prove_file
    from ciphermeter.results.comparison import compare as compare
    from ciphermeter.results.file import Results as Results
    from ciphermeter.results.record import Result as Result
    from ciphermeter.starter import new as new
    from ciphermeter.targets.firmware.timing import Proof as Proof

# Each name is imported on first use, which keeps `--help` and the workers quick to start.
_HOMES = {
    "Profile": "profiling",
    "Proof": "targets.firmware.timing",
    "profile": "profiling",
    "prove": "proof",
    "prove_file": "proof",
    "Machine": "machine",
    "Result": "results.record",
    "Results": "results.file",
    "assemble": "assembler",
    "check": "api",
    "cipher": "native",
    "compare": "results.comparison",
    "export": "exporting",
    "fit": "fitting",
    "list_ciphers": "api",
    "measure": "api",
    "new": "starter",
    "study": "api",
    "write_report": "api",
}

__all__ = ["Error", "Failure", "InputError", "Unavailable", "__version__"]
__all__ += _HOMES


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'ciphermeter' has no attribute '{name}'")
    return getattr(import_module(f"ciphermeter.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
