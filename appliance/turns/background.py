"""Gets used to sounds that keep coming and are not the user, and forgets them when they stop.

Without this a television would pause every reply for ever, and hold every turn open.
"""

import math

from appliance.audio.messages import turned_away_db

_LAPSES_AFTER = 200  # blocks with no speech at all
_ONE_SOUND_ENDS_AFTER = 40
_OVER_PEAK_DB = 2.0
_OVER_TALK_DB = 5.0  # most of a talker's blocks lie under this; most of a nearer one's vowels, over
_STANDS_OUT_DB = 4.0


class Background:
    """The levels under which a sound does not duck a reply, or is no voice at all."""

    def __init__(self) -> None:
        self.tolerate_db = -math.inf
        self._talk_db = -math.inf
        self._false_alarms = 0
        self._quiet = 0
        self.bearing: float | None = None  # of the talk, where an array tells

    @property
    def gate_db(self) -> float:
        return self._talk_db + _OVER_TALK_DB

    @property
    def _has_talk(self) -> bool:
        return self._talk_db > -math.inf

    def hear(self, speaking: bool) -> None:
        self._quiet = 0 if speaking else self._quiet + 1
        if self._quiet == _LAPSES_AFTER:
            self.forget()
        elif (
            self._quiet == _ONE_SOUND_ENDS_AFTER and self._false_alarms == 1 and not self._has_talk
        ):
            self.tolerate_db = -math.inf

    def forget(self) -> None:
        self.tolerate_db = self._talk_db = -math.inf
        self._false_alarms, self.bearing = 0, None

    def false_alarm(self, peak_db: float, going_on: bool) -> None:
        """A reply yielded to this for nothing. One cough must not dull the reflex; a dog may."""
        self._false_alarms += 1
        if going_on or self._false_alarms > 1:
            self.tolerate_db = max(self.tolerate_db, peak_db + _OVER_PEAK_DB)

    def talk(self, level_db: float, bearing: float = math.nan) -> None:
        """Somebody who is not the user is talking at this level."""
        if self.bearing is None and not math.isnan(bearing):
            self.bearing = bearing
        if not self._has_talk:
            self._talk_db = level_db
        else:  # an average, since only the loud stretches get past the gate to be measured
            self._talk_db += 0.2 * (level_db - self._talk_db)

    def covers(self, level_db: float, bearing: float = math.nan) -> bool:
        return level_db < self._talk_db + _STANDS_OUT_DB - turned_away_db(bearing, self.bearing)
