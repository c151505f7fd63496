"""Talks to the `cuda-portable run --as` that started this process."""

from __future__ import annotations

import os
import socket
import struct

# The numbers of audit::Topic in src/device/audit_protocol.hpp.
TEST_PHASE = 3
STEERED = 4
# Suites that forbid the network replace socket.socket while their tests run.
_Socket = socket.socket


def ask(folder: str, topic: int, *parts: str) -> str:
    """The answer is empty if the tool cannot be reached."""
    question = struct.pack("=4I", topic, os.getpid(), 0, len(parts))
    for part in parts:
        encoded = part.encode(errors="replace")
        question += struct.pack("=Q", len(encoded)) + encoded
    try:
        opened = os.open(folder, os.O_RDONLY)
        try:
            with _Socket(socket.AF_UNIX) as end:
                # The folder's own path may be too long for a socket's address.
                end.connect(f"/proc/self/fd/{opened}/questions")
                end.sendall(question)
                with end.makefile("rb") as answer:
                    return answer.read()[8:].decode(errors="replace")
        finally:
            os.close(opened)
    except OSError:
        return ""
