"""The simulated CPUs: one harness, one proof and one profiler for all."""

from ciphermeter.targets.firmware.cpus import CPUS
from ciphermeter.targets.firmware.target import FirmwareTarget
from ciphermeter.targets.firmware.z80 import Z80Target

HC05 = FirmwareTarget(CPUS["hc05"])
Z80 = Z80Target(CPUS["z80"])
Z80_COP = Z80Target(CPUS["z80-cop"])
AVR = FirmwareTarget(CPUS["avr"])
CORTEX_M0 = FirmwareTarget(CPUS["cortex-m0"])
