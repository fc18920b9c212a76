"""Length-prefixed frames: the worker's end of its only link to the outside."""

import os

HEADER = 4


def frame(payload: bytes) -> bytes:
    return len(payload).to_bytes(HEADER, "little") + payload


class Channel:
    def __init__(self, reading: int, writing: int) -> None:
        self.descriptors = self._reading, self._writing = reading, writing

    def send(self, payload: bytes) -> None:
        data = frame(payload)
        while data:
            data = data[os.write(self._writing, data) :]

    def receive(self) -> bytes:
        return self._read(int.from_bytes(self._read(HEADER), "little"))

    def _read(self, size: int) -> bytes:
        chunks = []
        while size:
            chunks.append(os.read(self._reading, size))
            if not chunks[-1]:
                os._exit(0)  # the judge has gone
            size -= len(chunks[-1])
        return b"".join(chunks)
