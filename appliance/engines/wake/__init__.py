"""Wake phrase spotting."""

from typing import NamedTuple, Protocol

from appliance.core.sound import Samples
from appliance.engines import Steps


class Detection(NamedTuple):
    """Where a sound may hold the wake phrase."""

    chance: float
    start: int  # samples
    end: int
    words: str  # how the recogniser spells what is there


class WakeSpotter(Protocol):
    """Looks for a phrase anywhere in a sound."""

    def spot(self, audio: Samples, phrase: str, new: int) -> Steps[Detection | None]:
        """The last `new` samples follow on from the last call's, unless they are all of `audio`."""
