"""Follows the microphone for the journal. It runs in the main loop, so it only counts and holds.

It notices sounds that the voice detector passed over, of which there is no other note, and, where
the operator has turned audio on, picks out the sound that a note is about.
"""

import math
from collections import deque
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from appliance.audio.messages import CapturedBlock, Frame
from appliance.core.sound import BLOCK_SECONDS, amplitude, blocks
from appliance.dialogue.forms.secrets import secret_slots
from appliance.session.ports import Note
from appliance.settings import Settings
from appliance.turns.levels import speech_level
from appliance.turns.utterance import SEGMENT_GAP

# In seconds.
_LEAD_IN, _TAIL = 0.35, 0.25
_LONGEST_WORD = 0.6
_ECHO_DIES = 2.0
_BREAK = 0.5  # between frames, after which they are no longer one sound
# In blocks.
_GAP, _SHORTEST, _LONGEST = 45, 40, 1000
# In dB.
_STANDS_OUT, _UNDER_A_VISITOR = 15, 12
_STEADY = 2.0  # the spread of a fan or a hum
_NOISE_RISES = 0.02  # a block


class Clip(NamedTuple):
    time: float
    blocks: list[CapturedBlock]

    def pcm(self) -> bytes:
        """16 bits, at the microphone's own level: the gain control is taken out again."""
        sound = np.array([heard.clean for heard in self.blocks])
        levels = np.array([amplitude(heard.level_db) for heard in self.blocks])
        sound *= (levels / (np.sqrt(np.square(sound).mean(axis=1)) + 1e-9))[:, None]
        return bytes((sound.clip(-1, 1) * 32767).round().astype("<i2").tobytes())


def onset_of(note: Note) -> float:
    """A dismissed sound is noted once the gap after it is sure."""
    return float(note.time - _silence_after(note) - note.facts["seconds"])


def _silence_after(note: Note) -> float:
    return float(note.facts.get("silence", SEGMENT_GAP * BLOCK_SECONDS))


@dataclass
class _Stretch:
    """A run of sound that stands out from the room's noise."""

    levels: list[float]
    length: int = 0
    quiet: int = 0
    voiced: int = 0
    gated: int = 0


class AudioTap:
    def __init__(self, settings: Settings) -> None:
        self._held: deque[tuple[float, CapturedBlock]] = deque()
        self._stretch: _Stretch | None = None
        self._noise_db: float | None = None
        self._replying = False
        self._visitor_db = self._heard_at = self._secret_until = self._echo_until = -math.inf
        self.configure(settings)

    def configure(self, settings: Settings) -> None:
        longest = settings.turns.longest_turn_s + 15 if settings.journal.audio else 0
        self._held = deque(self._held, blocks(longest))
        self._keeps_secrets = bool(secret_slots(settings))

    def hear(self, frame: Frame, now: float) -> Note | None:
        if now - self._heard_at > _BREAK:
            self._stretch = None
        self._heard_at, level = now, frame.heard.level_db
        self._held.append((now, frame.heard))
        if frame.out.any():
            self._echo_until = now + _ECHO_DIES
        elif now > self._echo_until:  # until then the suppressor takes the noise out too
            noise = level if self._noise_db is None else self._noise_db
            self._noise_db = noise + min(0.05 * (level - noise), _NOISE_RISES)
        if self._noise_db is None:
            return None
        loud = level > self._noise_db + _STANDS_OUT
        if self._replying:
            return self._end_stretch(now)
        if loud and self._stretch is None:
            self._stretch = _Stretch([])
        return None if self._stretch is None else self._follow(self._stretch, frame, loud, now)

    def observe(self, note: Note) -> Clip | None:
        if note.kind == "floor":
            self._replying = note.facts["state"] in ("speaking", "yielding")
        elif note.kind == "ready":
            self._echo_until = note.time + _ECHO_DIES
        elif note.kind == "mute":
            self._held.clear()
        elif note.kind == "turn":
            self._visitor_db = note.facts["level_db"]
        if note.facts.get("secret") and note.kind not in ("saying", "reply", "retracted"):
            self._secret_until = note.time + _LONGEST_WORD * (note.kind == "word")
        # Nobody has read a missed sound, so nobody knows that it holds no secret.
        if note.kind in ("turn", "dismissed") or (
            note.kind == "missed" and not self._keeps_secrets
        ):
            return self._clip(onset_of(note), note.time - _silence_after(note))
        return None

    def _clip(self, onset: float, end: float) -> Clip | None:
        if onset < self._secret_until:
            return None
        start = max(onset - _LEAD_IN, self._secret_until)
        since = list(takewhile(lambda held: held[0] >= start, reversed(self._held)))
        within = [(time, heard) for time, heard in reversed(since) if time <= end + _TAIL]
        if not within:
            return None
        # Frames come in batches, so the first one's own time may be late.
        return Clip(within[-1][0] - (len(within) - 1) * BLOCK_SECONDS, [h for _, h in within])

    def _follow(self, stretch: _Stretch, frame: Frame, loud: bool, now: float) -> Note | None:
        stretch.length += 1
        stretch.quiet = 0 if loud else stretch.quiet + 1
        stretch.voiced += frame.voice and (loud or not stretch.voiced)
        if loud:
            stretch.levels.append(frame.heard.level_db)
            stretch.gated += frame.heard.speaking
        over = stretch.quiet >= _GAP or stretch.length >= _LONGEST
        return self._end_stretch(now) if over else None

    def _end_stretch(self, now: float) -> Note | None:
        stretch, self._stretch = self._stretch, None
        if stretch is None or len(stretch.levels) < _SHORTEST:
            return None
        if stretch.voiced:
            share = min(stretch.voiced / len(stretch.levels), 1)
            return Note(now, "stretch", {"voiced_share": round(share, 2)})
        level = speech_level(stretch.levels)
        if level < self._visitor_db - _UNDER_A_VISITOR or np.std(stretch.levels) < _STEADY:
            return None
        facts = {
            "verdict": "background" if stretch.gated else "no voice",
            "seconds": round((stretch.length - stretch.quiet) * BLOCK_SECONDS, 2),
            "silence": round(stretch.quiet * BLOCK_SECONDS, 2),
            "level_db": round(level, 1),
        }
        return Note(now, "missed", facts)
