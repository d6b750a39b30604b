"""Listens for the wake phrase, and for nothing else.

It has the listener look at overlapping stretches of the tape, while there is a voice on it.
What is said in them never comes back: only where the phrase is. Positions are in blocks.
"""

from functools import partial
from typing import NamedTuple

from appliance.core.sound import BLOCK
from appliance.engines.wake import Detection
from appliance.engines.wake.phrase import closest, spellings
from appliance.language.en.wordlists import plain
from appliance.session.dispatch import Dispatch
from appliance.session.jobs import Engine, Spot
from appliance.settings.listening import ListeningSettings
from appliance.turns.audio_history import AudioHistory

_EVERY = 50  # while a voice goes on
_PAUSE, _SOONEST = 15, 30  # a pause brings a look forward
_LEAST_VOICE, _LEAD_IN = 10, 30
_LEAST_REACH, _REACH_A_LETTER = 150, 10  # each look takes in a whole phrase's length of old sound
_SLOW_SPEAKER = 60  # and so much more at a pause
_MOST_NEW, _MOST_BEHIND = 250, 800  # a slow board takes longer looks, and at worst skips some sound
_ECHO_REACH = 100

# Likenesses of words to the phrase.
_OWN_VOICE, _SAID_AGAIN, _MISREAD = 0.7, 0.95, 0.45
_STRAY_WORDS = 2  # that another talker can put before it in a reading


class Woken(NamedTuple):
    """Positions on the tape."""

    start: int
    end: int


class WakeListener:
    def __init__(
        self, settings: ListeningSettings, history: AudioHistory, dispatch: Dispatch
    ) -> None:
        self._settings, self._history, self._dispatch = settings, history, dispatch
        self._spellings = spellings(settings.wake_phrase)
        letters = max(len(spelling.replace(" ", "")) for spelling in self._spellings)
        self._reach = max(_LEAST_REACH, _REACH_A_LETTER * letters)
        self._heard_as: tuple[str, ...] = ()
        self.restart()

    def restart(self) -> None:
        """Nothing that is on the tape now may wake it."""
        if isinstance(self._dispatch.job(Engine.RECOGNIZER), Spot):
            self._dispatch.cancel(Engine.RECOGNIZER)
        self._earliest = self._looked_to = self._asked_at = self._history.now
        self._woken: Woken | None = None

    def advance(self) -> Woken | None:
        """Call it while asleep."""
        if (woken := self._woken) is not None:
            self.restart()
        elif self._dispatch.job(Engine.RECOGNIZER) is None:
            self._look_if_due()
        elif self._history.now - self._asked_at > _MOST_BEHIND:
            self.restart()  # the look was lost with a worker
        return woken

    def without_phrase(self, text: str, woke: bool) -> str:
        """The request in a reading. `woke`: its sound is known to begin with the phrase."""
        words = text.replace("-", "- ").split()
        run = closest(words, self._spellings + self._heard_as, _STRAY_WORDS if woke else 0)
        if woke and run.first and run.likeness < _OWN_VOICE:
            run = closest(words, self._spellings + self._heard_as, 0)
        if run.likeness < (_MISREAD if woke else _SAID_AGAIN):
            return text
        request = " ".join(words[run.end :]).replace("- ", "-").lstrip(" -.,")
        request = self.without_phrase(request, woke=False)  # people say it twice
        return request[:1].upper() + request[1:]

    def _look_if_due(self) -> None:
        now = self._history.now
        since = max(self._looked_to, now - _MOST_BEHIND)
        # The end of a voice is looked at once more, with some of the quiet after it.
        if not (voiced := self._history.spoken(max(self._earliest, since - _PAUSE + 1), now)):
            return
        paused = now - voiced[-1] >= _PAUSE
        if now - max(since, voiced[0]) < (_SOONEST if paused else _EVERY):
            return
        since = max(since, voiced[0] - _LEAD_IN)
        end = min(now, since + _MOST_NEW)
        start = max(self._earliest, since - self._reach - _SLOW_SPEAKER * paused)
        voiced = self._history.spoken(start, end)
        if len(voiced) < _LEAST_VOICE:
            self._looked_to = end
            return
        start = max(start, voiced[0] - _LEAD_IN)
        new = end - max(start, self._looked_to)
        job = Spot(self._history.sound(start, end), self._settings.wake_phrase, new * BLOCK)
        self._dispatch.start(Engine.RECOGNIZER, job, partial(self._take, start))
        self._looked_to, self._asked_at = end, now

    def _take(self, offset: int, detection: Detection | None) -> None:
        if detection is None or detection.chance < self._settings.wake_threshold:
            return
        start, end = offset + detection.start // BLOCK, offset + detection.end // BLOCK
        played = self._history.words(start - _ECHO_REACH, end).split()
        heard_as = (plain(detection.words).strip(),)
        if closest(played, self._spellings + heard_as).likeness < _OWN_VOICE:
            self._woken, self._heard_as = Woken(start, end), heard_as
