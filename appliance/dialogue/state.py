"""Everything that the dialogue remembers."""

from dataclasses import dataclass

from appliance.dialogue.history import History


@dataclass(frozen=True)
class State:
    history: History = ()
    played: int | None = None
