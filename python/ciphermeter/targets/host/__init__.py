"""The machine that we run on: C built by the system's compiler, checked and timed in a child process."""

from ciphermeter.targets.host.target import HOST

__all__ = ["HOST"]
