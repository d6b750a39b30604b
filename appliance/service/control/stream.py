"""The events that `appliance watch --json` prints. docs/operating.md describes them."""

import time

from appliance.service.control.client import Message
from appliance.session.ports import Note

FORMAT = 1

# Of no use to a watcher, and a child's last output could quote anybody.
_LEFT_OUT = {"audio health", "child output", "draft", "first text", "first audio"}


def greeting(status: object) -> Message:
    return {"event": "connected", "time": round(time.time(), 3), "format": FORMAT, "status": status}


def event_of(note: Note) -> Message | None:
    if note.kind in _LEFT_OUT:
        return None
    to_unix = time.time() - time.monotonic()
    event = {"event": note.kind, "time": round(note.time + to_unix, 3)}
    event |= {name: value for name, value in note.facts.items() if name not in event}
    if "onset" in event:
        event["onset"] = round(note.facts["onset"] + to_unix, 3)
    spoken = {"words": note.words, "unheard": note.unheard}
    return event | {name: text for name, text in spoken.items() if text}
