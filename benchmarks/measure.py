"""What a command costs, with every process that it starts."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

# Every program gets one BLAS thread and cached bytecode, so that none pays for the shell's settings.
ENVIRONMENT = {
    **{name: value for name, value in os.environ.items() if not name.startswith(("SOFTMARK_", "PYTHON"))},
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


def measure(*command: object, cwd: Path, codes: tuple[int, ...] = (0,)) -> Cost:
    path = {"PATH": f"{Path(str(command[0])).parent}{os.pathsep}{os.environ['PATH']}"}  # as if activated
    log = cwd / "benchmark.log"
    with log.open("wb") as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), cwd=cwd, env=ENVIRONMENT | path, stdout=output, stderr=output
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in codes:
        sys.exit(f"{command} exited with {process.returncode}:\n{log.read_text(errors='replace')[-3000:]}")
    return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / 1024)
