"""A ring of messages in shared memory, with one writer and one reader.

Python's stores carry no memory barrier, so on ARM an index in shared memory could be seen before
the data that it covers. The indexes are therefore the counts of two eventfds, of bytes written
and of bytes freed: the kernel's lock on each orders the copies around it. The count
in shared memory is only a hint, which spares a polling reader the system call when nothing is new.

The memory is a memfd. It has no name, so it goes with the last process that holds it.
"""

import mmap
import os
import pickle
import select
import struct
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

T = TypeVar("T")


class Codec(Protocol[T]):
    def encode(self, message: T) -> bytes: ...

    def decode(self, data: bytes) -> T: ...


class Pickled(Generic[T]):
    """Safe here, since a ring joins only the appliance's own processes."""

    def encode(self, message: T) -> bytes:
        return pickle.dumps(message, pickle.HIGHEST_PROTOCOL)

    def decode(self, data: bytes) -> T:
        message: T = pickle.loads(data)
        return message


_LENGTH = struct.Struct("=I")
_HINT_BYTES = 8


@dataclass(frozen=True)
class Ring(Generic[T]):
    """Can be pickled for a child process that inherits its `descriptors`."""

    codec: Codec[T]
    size: int
    memory: int
    written: int
    freed: int

    @classmethod
    def create(cls, codec: Codec[T], size: int) -> "Ring[T]":
        memory = os.memfd_create("appliance-ring")
        os.ftruncate(memory, _HINT_BYTES + size)
        flags = os.EFD_NONBLOCK | os.EFD_CLOEXEC
        return cls(codec, size, memory, os.eventfd(0, flags), os.eventfd(0, flags))

    @property
    def descriptors(self) -> tuple[int, int, int]:
        return self.memory, self.written, self.freed

    def map(self) -> tuple[memoryview, memoryview]:
        """The hint, as one integer, and the bytes of the ring."""
        shared = memoryview(mmap.mmap(self.memory, _HINT_BYTES + self.size))
        return shared[:_HINT_BYTES].cast("Q"), shared[_HINT_BYTES:]

    def close(self) -> None:
        for descriptor in self.descriptors:
            os.close(descriptor)


class RingWriter(Generic[T]):
    def __init__(self, ring: Ring[T]) -> None:
        self._ring = ring
        self._hint, self._memory = ring.map()
        self._position = 0
        self._room = ring.size

    def offer(self, message: T) -> bool:
        """Send the message if there is room for it now. Never blocks."""
        return self._write(self._record(message))

    def put(self, message: T) -> None:
        """Send the message, and sleep for as long as there is no room."""
        record = self._record(message)
        while not self._write(record):
            _sleep_on(self._ring.freed)

    def _record(self, message: T) -> bytes:
        body = self._ring.codec.encode(message)
        if _LENGTH.size + len(body) > self._ring.size:
            raise ValueError(f"{len(body)} bytes can never fit a ring of {self._ring.size}")
        return _LENGTH.pack(len(body)) + body

    def _write(self, record: bytes) -> bool:
        ring, start, length = self._ring, self._position, len(record)
        if length > self._room:
            self._room += _take_count(ring.freed)
            if length > self._room:
                return False
        head = min(length, ring.size - start)
        self._memory[start : start + head] = record[:head]
        if head < length:
            self._memory[: length - head] = record[head:]
        self._position = (start + length) % ring.size
        self._room -= length
        self._hint[0] += length
        os.eventfd_write(ring.written, length)
        return True


class Outbox(Generic[T]):
    """A writer that neither blocks nor loses: what finds no room waits here for a `flush`.

    With `latest_only`, for messages that replace each other, only the newest waits.
    """

    def __init__(self, ring: Ring[T], latest_only: bool = False) -> None:
        self._writer = RingWriter(ring)
        self._waiting: deque[T] = deque(maxlen=1 if latest_only else None)

    def send(self, message: T) -> None:
        self._waiting.append(message)
        self.flush()

    def flush(self) -> None:
        while self._waiting and self._writer.offer(self._waiting[0]):
            self._waiting.popleft()


class RingReader(Generic[T]):
    def __init__(self, ring: Ring[T]) -> None:
        self._ring = ring
        self._hint, self._memory = ring.map()
        self._position = 0
        self._counted = self._unread = 0

    def fileno(self) -> int:
        """Readable when something has been sent since the last `drain`."""
        return self._ring.written

    def poll(self) -> T | None:
        """The next message, if there is one. Never blocks."""
        if not self._unread and self._hint[0] != self._counted:
            self._count()
        return self._next() if self._unread else None

    def drain(self) -> Iterator[T]:
        """What has been sent until now, so a quick writer cannot keep its reader here."""
        if self._hint[0] != self._counted:
            self._count()
        while self._unread:
            yield self._next()

    def wait(self) -> None:
        """Sleep until there is a message."""
        if not self._unread:
            _sleep_on(self._ring.written)

    def _count(self) -> None:
        written = _take_count(self._ring.written)
        self._counted += written
        self._unread += written

    def _next(self) -> T:
        (length,) = _LENGTH.unpack(self._read(_LENGTH.size))
        body = self._read(length)
        self._unread -= _LENGTH.size + length
        os.eventfd_write(self._ring.freed, _LENGTH.size + length)
        return self._ring.codec.decode(body)

    def _read(self, length: int) -> bytes:
        start = self._position
        self._position = (start + length) % self._ring.size
        data = bytes(self._memory[start : start + length])
        return data if len(data) == length else data + self._memory[: self._position]


def _take_count(eventfd: int) -> int:
    try:
        return os.eventfd_read(eventfd)
    except BlockingIOError:
        return 0


def _sleep_on(eventfd: int) -> None:
    poller = select.poll()
    poller.register(eventfd, select.POLLIN)
    poller.poll()
