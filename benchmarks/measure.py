"""What a command costs, with every process that it starts."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

for name in [name for name in os.environ if name.startswith("SOFTMARK_")]:
    del os.environ[name]  # a real course's database must not get made-up students

# Every program gets one BLAS thread and cached bytecode, so that none pays for the shell's settings.
ENVIRONMENT = {
    **{name: value for name, value in os.environ.items() if not name.startswith("PYTHON")},
    "OPENBLAS_NUM_THREADS": "1",
}
SOFTMARK = str(Path(sys.executable).with_name("softmark"))


@dataclass(frozen=True)
class Cost:
    cpu: float = 0.0  # seconds, user and system
    wall: float = 0.0
    peak_mb: float = 0.0  # resident, of the largest single process

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.cpu + other.cpu, self.wall + other.wall, max(self.peak_mb, other.peak_mb))


# A process's peak memory starts from its parent's, so a small Python starts the command and reads the meter.
_METER = """
import os, sys, time
log = [(os.POSIX_SPAWN_OPEN, 1, "benchmark.log", os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o644)]
start = time.perf_counter()
log += [(os.POSIX_SPAWN_DUP2, 1, 2)]
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=log)
_, status, used = os.wait4(child, 0)
wall = time.perf_counter() - start
print(os.waitstatus_to_exitcode(status), used.ru_utime + used.ru_stime, wall, used.ru_maxrss / 1024)
"""


def measure(*command: object, cwd: Path, codes: tuple[int, ...] = (0,)) -> Cost:
    """The command's output goes to benchmark.log in `cwd`."""
    path = {"PATH": f"{Path(str(command[0])).parent}{os.pathsep}{os.environ['PATH']}"}  # as if activated
    meter = [sys.executable, "-S", "-c", _METER, *map(str, command)]
    code, *figures = subprocess.check_output(meter, cwd=cwd, env=ENVIRONMENT | path).split()
    if int(code) not in codes:
        output = (cwd / "benchmark.log").read_text(errors="replace")[-3000:]
        sys.exit(f"{command} exited with {int(code)}:\n{output}")
    return Cost(*map(float, figures))


def typical(*command: object, cwd: Path, codes: tuple[int, ...] = (0,), runs: int = 7) -> Cost:
    """The run with the median wall time, after one that warms the caches."""
    costs = [measure(*command, cwd=cwd, codes=codes) for _ in range(runs + 1)][1:]
    return sorted(costs, key=lambda cost: cost.wall)[runs // 2]
