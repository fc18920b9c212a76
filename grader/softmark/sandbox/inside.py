"""What every worker does to itself first, and the start of an unconfined one."""

import os
import sys
from importlib import import_module

from .channel import Channel


def silence() -> None:
    """Printing costs nothing and goes nowhere; reading finds the end of the input."""
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(null, descriptor)
    os.close(null)


def limit_memory(megabytes: int) -> None:
    """Allow this much beyond what is mapped now. Only Linux enforces it."""
    if sys.platform == "linux":
        import resource

        with open("/proc/self/statm", "rb") as usage:
            limit = int(usage.read().split()[0]) * resource.getpagesize() + (megabytes << 20)
        ceiling = resource.getrlimit(resource.RLIMIT_AS)[1]
        limit = limit if ceiling == resource.RLIM_INFINITY else min(limit, ceiling)
        resource.setrlimit(resource.RLIMIT_AS, (limit, limit))


def main(_standard_path: list[str], entry: str, memory_mb: str) -> None:
    channel = Channel(os.dup(0), os.dup(1))
    if sys.platform == "win32":
        import msvcrt

        for descriptor in channel.descriptors:
            msvcrt.setmode(descriptor, os.O_BINARY)
    module = import_module(entry)
    silence()
    limit_memory(int(memory_mb))
    channel.send(b"")
    module.serve(channel)
