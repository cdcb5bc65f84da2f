"""The targets by name, each imported when it is first asked for."""

from importlib import import_module

from ciphermeter.errors import InputError, unknown
from ciphermeter.targets.base import Target

TARGETS = {
    "asic": "ciphermeter.targets.asic:ASIC",
    "host": "ciphermeter.targets.host:HOST",
}


def target(name: str) -> Target:
    if name not in TARGETS:
        raise InputError(unknown("target", name, TARGETS))
    module, _, instance = TARGETS[name].partition(":")
    found: Target = getattr(import_module(module), instance)
    return found
