"""How far the scripts have got with llama.cpp and the language model, while the appliance listens.

scripts/setup/chat.sh writes a log: the model's name, the machine's uptime at the start, and then
the output of the work. The log is locked while the work goes on, and removed when it succeeds.
"""

import contextlib
import fcntl
import re
import sys
from pathlib import Path
from typing import NamedTuple

from appliance.core.paths import is_installed
from appliance.models.catalogue import catalogue

LOG = Path(sys.prefix, "chat-setup.log")
# Until there is progress to go by, the estimate leans on a usual time, as if this much were done.
_USUAL_SECONDS, _USUAL_WEIGHT = 300, 0.05


class ChatSetup(NamedTuple):
    model: str
    minutes_left: int  # 0 once the work has stopped
    fault: str  # why it stopped, and the cure


def read_chat_setup() -> ChatSetup | None:
    """None unless the work is going on, or stopped short."""
    try:
        with LOG.open(encoding="utf-8", errors="replace") as log:
            try:
                fcntl.flock(log, fcntl.LOCK_SH | fcntl.LOCK_NB)
                running = False
            except BlockingIOError:
                running = True
            model, began, output = log.read().split("\n", 2)
        seconds = float(Path("/proc/uptime").read_text().split()[0]) - float(began)
    except (OSError, ValueError):
        return None
    if not running:
        return ChatSetup(model, 0, _fault(output))
    done = min(_compiled(output), _downloaded(model))
    whole = (seconds + _USUAL_SECONDS * _USUAL_WEIGHT) / (done + _USUAL_WEIGHT)
    return ChatSetup(model, int(whole * (1 - done) / 60) + 1, "")


def _compiled(output: str) -> float:
    if not re.search(r"(?i)compil\w+ llama\.cpp", output):
        return 1
    return max(map(int, re.findall(r"\[ *(\d+)%\] Building", output)), default=0) / 100


def _downloaded(name: str) -> float:
    if (model := catalogue().get(name)) is None or model.folder.is_dir():
        return 1
    with contextlib.suppress(FileNotFoundError):  # files are renamed as they become whole
        return min(model.bytes_fetched() / model.download_size, 1)
    return 1


def _fault(output: str) -> str:
    causes = "; ".join(re.findall(r"(?m)^Error: (.*)", output)) or "it was interrupted"
    cure = "run `sudo scripts/install`" if is_installed() else "start with scripts/run"
    return f"chat is not set up ({causes}): see {LOG}, and {cure} to try again"
