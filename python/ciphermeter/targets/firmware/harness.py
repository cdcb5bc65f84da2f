"""Calls firmware as its contract says, and keeps account of what the calls cost."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, takewhile

from ciphermeter._core import cpu as core
from ciphermeter.catalog.model import Operation
from ciphermeter.errors import Failure, InputError
from ciphermeter.targets.base import Engine
from ciphermeter.targets.firmware.board import Board, Run
from ciphermeter.targets.firmware.build import Firmware

# Keeping account costs more than a fast cipher does, so the runs of a long Monte Carlo chain go without.
_ACCOUNTED_RUNS = 2000
# A third block, as the second might live on something that the schedule left and that it then destroys.
LATER_BLOCKS = 2
_KEEPS_KEY_TRIALS = 8
_KEEPS_KEY_LIMIT_FACTOR = 16


@dataclass(frozen=True)
class Sample:
    """One call's cycles, and how to make that call again."""

    cycles: int
    run: Run
    blocks: int
    call: int


class Harness(Engine):
    def __init__(self, firmware: Firmware, settings: Mapping[str, int]) -> None:
        self.firmware = firmware
        self.board = Board(firmware.cpu, firmware.part, firmware.image, settings)
        try:
            self.scripts = {n: self.board.script(firmware.calls(n)) for n in range(1, LATER_BLOCKS + 2)}
        except InputError as error:
            raise Failure(str(error)) from None
        self.samples: dict[str, list[Sample]] = {"schedule": [], "block": []}
        self.ram: dict[int, int] = {}
        """The RAM addresses that a schedule and one block have used, each with a mask of the ways."""
        self.tallies: Counter[str] = Counter()
        """The most that each of the CPU's tallies reached over a schedule and one block."""
        self._variables = {address: v.name for v in firmware.variables for address in v.addresses}
        self._runs = count()

    def run(self, operation: Operation, requests: Sequence[tuple[bytes, bytes]]) -> list[bytes]:
        size = self.firmware.block_bytes
        return [
            b"".join(self._one_block(key, data[start : start + size]) for start in range(0, len(data), size))
            for key, data in requests
        ]

    def _one_block(self, key: bytes, block: bytes) -> bytes:
        run = Run(key + block, next(self._runs))
        if run.junk_seed < _ACCOUNTED_RUNS:
            return self.observe(run)[-1].output
        return self.board.perform(self.scripts[1], run)[-1].output

    def observe(self, run: Run) -> list[core.Outcome]:
        """Run a key and as many blocks as `run` holds, and add that to the account."""
        blocks = (len(run.secrets) - self.firmware.key_bytes) // self.firmware.block_bytes
        try:
            outcomes = self.board.perform(self.scripts[blocks], run)
        finally:
            # A stack that has met the variables is the cause of any fault that follows.
            ram = self.board.simulator.ram_used()
            self._check_stack(ram)
        for number, outcome in enumerate(outcomes):
            phase = "block" if number >= len(outcomes) - blocks else "schedule"
            self.samples[phase].append(Sample(outcome.cycles, run, blocks, number))
        if blocks == 1:
            for address, ways in ram.items():
                self.ram[address] = self.ram.get(address, 0) | ways
            self.tallies |= sum((Counter(outcome.tallies) for outcome in outcomes), Counter())
        return outcomes

    def _pushed(self, ram: Mapping[int, int]) -> Iterator[int]:
        """Yield the unbroken run of pushed bytes, from the top of the stack down."""
        downwards = reversed(range(self.firmware.part.stack.stop))
        return takewhile(lambda address: ram.get(address, 0) & core.PUSHED, downwards)

    def _check_stack(self, ram: Mapping[int, int]) -> None:
        top = self.firmware.part.stack[-1]
        for address in self._pushed(ram):
            if address in self._variables and ram[address] & (core.READ | core.WRITTEN):
                name = self._variables[address] or "a variable"
                raise Failure(f"the stack, which starts at ${top:04X}, runs into {name} at ${address:04X}")

    def worst(self, phase: str) -> Sample | None:
        return max(self.samples[phase], key=lambda sample: sample.cycles, default=None)

    @property
    def ram_addresses(self) -> frozenset[int]:
        """The RAM that counts: all that was used, less the caller's return address."""
        firmware, stop = self.firmware, self.firmware.part.stack.stop
        counted = [range(address, address + len(content)) for address, content in firmware.start_up]
        if firmware.is_compiled:
            counted = [*firmware.reserved, range(stop - self.stack_bytes, stop)]
        return frozenset(self.ram).union(*counted).difference(range(stop - firmware.cpu.return_bytes, stop))

    @cached_property
    def stack_bytes(self) -> int:
        """The deepest that the stack went, with the caller's return address."""
        stack = self.firmware.part.stack
        # A stack pointer among the variables is being used as a data pointer.
        floor = max((address + 1 for address in self._variables if address in stack), default=stack.start - 1)
        floor = 0 if self.firmware.is_compiled else floor
        worst = filter(None, map(self.worst, self.samples))
        traces = [self.board.profile(self.scripts[sample.blocks], sample.run) for sample in worst]
        edges = [edge for trace in traces for edge in trace.stack_edges if floor < edge < stack.stop]
        return stack.stop - min([stack.stop, *edges, *self._pushed(self.ram)])

    def spoilt_registers(self) -> list[str]:
        """Name the registers that a C caller relies on, and that a routine changes."""
        chip, sample = self.firmware.cpu.chip, self.samples["block"][0]
        if chip is None:
            return []
        marks = [(name, bytes([0xA1 + n]) * chip.register_bytes) for n, name in enumerate(chip.kept)]
        expected = dict(marks + chip.arguments())
        calls = [
            replace(call, public=[*call.public, *marks], outputs=list(expected))
            for call in self.firmware.calls(sample.blocks)
        ]
        outcomes, size = self.board.perform(self.board.script(calls), sample.run), chip.register_bytes
        return [
            name
            for n, (name, value) in enumerate(expected.items())
            if any(outcome.output[n * size :][:size] != value for outcome in outcomes)
        ]

    def keeps_key(self, requests: Sequence[tuple[bytes, bytes]]) -> bool:
        """Say whether further blocks come out right when only the block buffer is rewritten."""
        longest = max(sample.cycles for samples in self.samples.values() for sample in samples)
        runs = []
        for start in range(min(_KEEPS_KEY_TRIALS, len(requests) - LATER_BLOCKS)):
            key = requests[start][0]
            blocks = [block for _, block in requests[start : start + LATER_BLOCKS + 1]]
            runs.append(Run(key + b"".join(blocks), next(self._runs)))
            try:
                outcomes = self.board.perform(
                    self.scripts[len(blocks)], runs[-1], longest * _KEEPS_KEY_LIMIT_FACTOR
                )
            except Failure:
                return False
            for block, outcome in zip(blocks, outcomes[-len(blocks) :], strict=True):
                if outcome.output != self._one_block(key, block):
                    return False
                key = outcome.output if self.firmware.compresses else key
        for run in runs:
            self.observe(run)
        return True
