"""The host behind the interface of all targets."""

from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace

from ciphermeter.catalog.model import CImplementation, Implementation
from ciphermeter.catalog.sources import LIBRARY
from ciphermeter.errors import Unavailable
from ciphermeter.targets.base import Engine, Figures, Job, Option, Target
from ciphermeter.targets.host.build import DEFAULT_CFLAGS, build_harness, compiler_of
from ciphermeter.targets.host.compiler import default_compiler


class Host(Target):
    name = "host"
    exact = False

    def accepts(self, implementation: Implementation) -> bool:
        return isinstance(implementation, CImplementation)

    def options(self, implementation: Implementation) -> Mapping[str, Option]:
        assert isinstance(implementation, CImplementation)
        users_own = not implementation.folder.resolve().is_relative_to(LIBRARY.parent)
        options = {
            "cc": Option(default_compiler(), "the C compiler"),
            "cflags": Option(DEFAULT_CFLAGS, "the compiler's flags", sweep=("-O2", "-O3", "-Os")),
            "deep_checks": Option(users_own, "also run the code under Valgrind and AddressSanitizer"),
        }
        if implementation.interface == "ciphermeter" and implementation.tier == "portable":
            options["rotations"] = Option(True, "let rotations become rotate instructions")
            if "compress" not in implementation.operations:
                options["through_nist"] = Option(False, "call the cipher through NIST's interface of 1998")
        return options

    def prepare(self, job: Job) -> Job:
        with suppress(Unavailable):  # `open` says so, in the job's own row.
            return replace(job, tools={**job.tools, "cc": compiler_of(job).version})
        return job

    def open(self, job: Job) -> AbstractContextManager[Engine]:
        return nullcontext(build_harness(job))

    def measure(self, job: Job) -> Figures:
        raise Unavailable("host timing is not built yet")


HOST = Host()
