"""ABC maps each distinct module's logic to cells, in several ways."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from ciphermeter._core.netlist import Library, MappedModule, Module
from ciphermeter.errors import Failure, Unavailable
from ciphermeter.processes import describe_exit
from ciphermeter.targets.asic.store import remembered
from ciphermeter.targets.asic.workshop import Workshop

SIZE = "topo; buffer -p -N 6; upsize; dnsize"
SCRIPTS = (
    f"dch; map; {SIZE}",
    f"&get -n; &nf; &put; {SIZE}",
    "dch; amap -m; topo; buffer -p -N 12; dnsize",
)


class Mapper:
    def __init__(self, library: Library, shop: Workshop) -> None:
        self._library = library
        self._shop = shop
        self._files = dict(zip(("cells.lib", "ports.constr"), library.for_abc(), strict=True))
        self._mapped: dict[tuple[str, Sequence[str]], list[str]] = {}
        for name, text in self._files.items():
            shop.write(name, text)

    def map(self, module: Module, scripts: tuple[str, ...], name: str) -> list[MappedModule]:
        """Give one mapping for each script."""
        if not module.gates:
            return [MappedModule(module, "", self._library)]
        key = (module.blif, scripts)
        if key not in self._mapped:
            commands = _commands(scripts)
            inputs = [self._files, module.blif, commands]
            self._mapped[key] = remembered(inputs, lambda: self._run(module, commands, len(scripts), name))
        return [MappedModule(module, blif, self._library) for blif in self._mapped[key]]

    def _run(self, module: Module, commands: list[str], count: int, name: str) -> list[str]:
        """Each module has a process to itself, so that its cells cannot depend on what else was mapped."""
        self._shop.write("logic.blif", module.blif)
        self._shop.write("script.abc", "\n".join(commands) + "\n")
        done = self._shop.run([_abc(), "-s", "-f", "script.abc"], f"ABC was mapping the module {name}")
        outputs = [self._shop.take(f"mapped_{index}.blif") or "" for index in range(count)]
        if done.returncode or not all(outputs):
            log = (done.stdout + done.stderr).decode(errors="replace").strip()
            raise Failure(
                f"ABC could not map the module {name}; it {describe_exit(done.returncode)}: {log[-300:]}"
            )
        return outputs


def _commands(scripts: Sequence[str]) -> list[str]:
    commands = ["read_lib -v cells.lib", "read_constr ports.constr"]
    for index, script in enumerate(scripts):
        commands.append(f"read_blif logic.blif; strash; {script}; write_blif mapped_{index}.blif")
    return commands


def _abc() -> Path:
    package = find_spec("pyosys")
    if package is None or package.origin is None:
        raise Unavailable("the package pyosys is not installed")
    return Path(package.origin).with_name("yosys-abc")
