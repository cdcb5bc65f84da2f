"""From a job's sources to its mapped, buffered netlist."""

from dataclasses import dataclass

from ciphermeter._core.netlist import Library, Netlist, NetlistError
from ciphermeter.catalog.model import VerilogImplementation
from ciphermeter.errors import Failure
from ciphermeter.targets.asic import ports
from ciphermeter.targets.asic.cells import library_of
from ciphermeter.targets.asic.elaboration import Request, Structure, elaborate
from ciphermeter.targets.asic.mapping import SCRIPTS, Mapper
from ciphermeter.targets.asic.staging import Staged
from ciphermeter.targets.asic.workshop import workshop
from ciphermeter.targets.base import Job

GOALS = {"speed": 0.25, "area": 2.0}
STRUCTURES = (Structure("han-carlson"), Structure("brent-kung"), Structure("han-carlson", booth=True))


@dataclass(frozen=True)
class Circuit:
    netlist: Netlist
    ports: ports.Ports
    library: Library
    architecture: str


def synthesise(job: Job) -> Circuit:
    staged = Staged(job.sources)
    try:
        return _synthesise(job, staged)
    except (Failure, NetlistError) as error:
        raise Failure(staged.restore(error.args[0])) from None


def _synthesise(job: Job, staged: Staged) -> Circuit:
    source = job.implementation
    assert isinstance(source, VerilogImplementation)
    library = library_of(job)
    sizes = {"KEY_BITS": job.key_bits, "BLOCK_BITS": job.block_bits}
    weight = GOALS[str(job.options["goal"])]
    with workshop(float(job.options["time_limit"])) as shop:
        design = elaborate(staged, Request(source.top, job.defines, sizes, STRUCTURES), shop)
        matched = ports.match(design.top, source.ports, job)
        mapper = Mapper(library, shop)
        chosen = {
            name: min(
                (mapped for module in variants for mapped in mapper.map(module, SCRIPTS, name)),
                key=lambda mapped: mapped.delay_ns * mapped.gates**weight,
            )
            for name, variants in design.modules.items()
        }
    netlist = Netlist(
        library, chosen, design.top.name, design.top.place, matched.names.get("clk_i"), matched.tied
    )
    return Circuit(netlist, matched, library, source.architecture)
