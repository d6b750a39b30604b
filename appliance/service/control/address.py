"""Where the socket of a data folder is, and who is at its other end."""

import contextlib
import os
import socket
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path

SOCKET_FILE = "control.sock"
_CREDENTIALS = struct.Struct("iII")  # process, user, group


@contextlib.contextmanager
def file_address(folder: Path) -> Iterator[str]:
    """An address holds 107 bytes, so it names the folder by a descriptor, however long its path."""
    descriptor = os.open(folder, os.O_PATH | os.O_DIRECTORY)
    try:
        yield f"/proc/self/fd/{descriptor}/{SOCKET_FILE}"
    finally:
        os.close(descriptor)


@contextlib.contextmanager
def spare_address(folder: Path) -> Iterator[str]:
    """For a folder that is full or read-only: a name that needs no disk.

    It has no permissions either, so each end asks the kernel who the other is.
    """
    yield f"\0voice-appliance-{zlib.crc32(os.fsencode(os.path.realpath(folder))):08x}"


def peer_user(connection: socket.socket) -> int:
    credentials = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, _CREDENTIALS.size)
    return int(_CREDENTIALS.unpack(credentials)[1])
