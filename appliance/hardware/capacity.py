"""What this board's memory and processor are good for."""

import re
from pathlib import Path

MEMORY, PROCESSOR = Path("/proc/meminfo"), Path("/proc/cpuinfo")


def memory_mb() -> int | None:
    total = re.search(r"MemTotal: *(\d+)", MEMORY.read_text())
    return int(total[1]) // 1000 if total else None


def has_fast_int8() -> bool:
    """A Pi 5 has instructions for 8-bit dot products, and a Pi 4 has none."""
    return bool(re.search(r"\b(?:asimddp|avx2)\b", PROCESSOR.read_text()))
