"""Length-prefixed frames: the worker's end of its only connection to the outside."""

import os
import sys

HEADER = 4
CHUNK = 1 << 16
_ONE_RING = (1).to_bytes(8, sys.byteorder)


def frame(payload: bytes) -> bytes:
    return len(payload).to_bytes(HEADER, "little") + payload


class Channel:
    """With a `bell`, the judge sleeps through what is sent until the worker rings or its clock ticks.

    Results are then safe as soon as they are sent, without a switch of process for each one.
    """

    def __init__(self, reading: int, writing: int, bell: int | None = None) -> None:
        self.descriptors = self._reading, self._writing = reading, writing
        self._bell, self._has_sent = bell, False

    def send(self, payload: bytes) -> None:
        data, self._has_sent = memoryview(frame(payload)), True
        while data:
            data = data[os.write(self._writing, data[:CHUNK]) :]
            if data:
                self._ring()

    def receive(self) -> bytes:
        if self._has_sent:
            self._has_sent = False
            self._ring()
        return self._read(int.from_bytes(self._read(HEADER), "little"))

    def _ring(self) -> None:
        if self._bell is not None:
            os.write(self._bell, _ONE_RING)

    def _read(self, size: int) -> bytes:
        chunks = []
        while size:
            chunks.append(os.read(self._reading, size))
            if not chunks[-1]:
                os._exit(0)  # the judge has gone
            size -= len(chunks[-1])
        return b"".join(chunks)
