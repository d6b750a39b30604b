"""What passes between the audio thread and the main process."""

from typing import NamedTuple

from appliance.sound import Samples


class Heard(NamedTuple):
    """One block as the capture chain leaves it."""

    clean: Samples  # without echo, at a working level: what the recogniser reads
    speaking: bool  # somebody other than the loudspeaker is speaking
    level_db: float  # of `clean`, with the gain control taken out again
