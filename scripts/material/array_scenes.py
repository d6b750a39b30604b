"""Rooms from pyroomacoustics, with arrays, a loudspeaker, a talker and a rival."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyroomacoustics as pra
from scipy.signal import oaconvolve

from appliance.audio.chime import start_sound
from appliance.core.sound import BLOCK, RATE, USER_DBFS, Samples, active_level, amplitude, silence
from appliance.hardware import profiles
from appliance.simulate.room import LOUDSPEAKER_DBFS
from scripts.material.echo_material import Clip, Material, at_level

ARRAYS = {name: profile.positions for name, profile in profiles().items() if profile.positions}
TURNS_A_ROOM = 4
_HIGHEST_ORDER = 24


@dataclass(frozen=True)
class Turn:
    text: str
    start: int  # blocks
    end: int
    bearing: float


@dataclass(frozen=True)
class Scene:
    sound: Samples  # a row for each microphone of every array
    played: Samples
    turns: list[Turn]

    def microphones(self, array: str) -> Samples:
        names = [name for name, positions in ARRAYS.items() for _ in positions]
        return self.sound[[name == array for name in names]]


class Place:
    """The talker has two spots, one on either side of the rival. Nobody is level with the board."""

    def __init__(self, seed: int, rival_as_near: bool = False):
        self._rng = rng = np.random.default_rng(seed)
        self._size = rng.uniform([5, 4.5, 2.5], [8, 7, 3.2])
        self._rt60 = rng.uniform(0.25, 0.6)
        self._centre = np.array(
            [*(self._size[:2] * rng.uniform(0.4, 0.6, 2)), rng.uniform(0.8, 1.2)]
        )
        rival = rng.uniform(0, 360)
        self.bearings = [(rival + 90) % 360, (rival - 90) % 360]
        near = rng.uniform(0.6, 1.3, 3)
        far = near[2] if rival_as_near else rng.uniform(1.3, 2.5)
        self._sources = [
            *(
                self._spot(b, m, rng.uniform(0.1, 0.6))
                for b, m in zip(self.bearings, near[:2], strict=True)
            ),
            self._spot(rival, far, rng.uniform(0.1, 0.6)),
            self._spot(rng.uniform(0, 360), rng.uniform(0.12, 0.3), -0.04),
        ]
        flat = np.array([place for positions in ARRAYS.values() for place in positions]) / 1000
        # No two real microphones are alike, nor exactly where the drawing has them.
        self._mics = (
            self._centre + np.pad(flat, ((0, 0), (0, 1))) + rng.normal(0, 5e-4, (len(flat), 3))
        )
        self._gains = 10 ** (rng.uniform(-1, 1, (len(flat), 1)) / 20)

    def heard(self, source: int, sound: Samples, db: float) -> Samples:
        """From a spot (0, 1), the rival (2) or the loudspeaker (3), `db` above a nominal user."""
        heard = oaconvolve(self._responses[source], sound[None], axes=1).astype(np.float32)
        return heard * (amplitude(USER_DBFS + db) / active_level(heard[0]))

    def _spot(self, bearing: float, metres: float, above: float) -> np.ndarray:
        way = np.array([np.cos(np.radians(bearing)), np.sin(np.radians(bearing)), 0])
        wall = np.minimum(self._centre, self._size - self._centre)[:2].min()
        return self._centre + way * min(metres, wall - 0.2) + [0, 0, above]

    @cached_property
    def _responses(self) -> list[Samples]:
        absorption, order = pra.inverse_sabine(self._rt60, self._size)
        pra.constants.set("num_threads", 1)
        walls = pra.Material(absorption)
        room = pra.ShoeBox(self._size, RATE, materials=walls, max_order=min(order, _HIGHEST_ORDER))
        for source in self._sources:
            room.add_source(source)
        room.add_microphone_array(self._mics.T)
        room.compute_rir()
        length = round(self._rt60 * RATE)
        return [
            (
                np.array([np.pad(rir[:length], (0, length))[:length] for rir in rirs]) * self._gains
            ).astype(np.float32)
            for rirs in zip(*room.rir, strict=True)
        ]


class Director:
    """Each turn is a new talker in the other spot, so the beam has to find every one afresh."""

    def __init__(self, material: Material):
        clips = material.clips("turns", "requests")
        self._clips = [clip for clip in clips if 150 < clip.end - clip.start < 500]
        self._material = material

    def scene(self, kind: str, seed: int) -> Scene:
        rng = np.random.default_rng([seed, *kind.encode()])
        place = Place(seed, rival_as_near=kind == "equal")
        order = [self._clips[index] for index in rng.permutation(len(self._clips))]
        clips, others = order[:TURNS_A_ROOM], order[TURNS_A_ROOM:]
        turns, at = [], 500 if kind in ("rival", "equal", "barge-in") else 200
        for index, clip in enumerate(clips):
            turns.append(Turn(clip.text, at, at + clip.end - clip.start, place.bearings[index % 2]))
            at = turns[-1].end + (300 if kind == "burst" else 200)
        length = (turns[-1].end + 40) * BLOCK
        microphones = sum(map(len, ARRAYS.values()))
        sound = rng.standard_normal((microphones, length), np.float32) * amplitude(USER_DBFS - 34)
        for index, (clip, turn) in enumerate(zip(clips, turns, strict=True)):
            _add(sound, place.heard(index % 2, _spoken([clip]), 0), turn.start - 5)
        played = np.zeros(length, np.float32)
        if kind in ("rival", "equal"):
            db = 0 if kind == "equal" else rng.uniform(-6, 0)
            _add(sound, place.heard(2, _spoken(others)[:length], db), 0)
        elif kind == "burst":
            for other, turn in zip(others, turns, strict=False):
                heard = place.heard(2, _spoken([other]), rng.uniform(-6, 0))
                _add(sound, heard, turn.start + rng.integers(-100, 150))
        elif kind == "noise":
            _add(sound, place.heard(2, np.resize(self._material.kitchen(), length), -3), 0)
        elif kind == "barge-in":
            played = self._reply(length, seed)
            level = 20 * np.log10(active_level(played)) - LOUDSPEAKER_DBFS
            _add(sound, place.heard(3, np.tanh(played), level + rng.uniform(0, 10)), 5)
        return Scene(sound, played, turns)

    def _reply(self, length: int, seed: int) -> Samples:
        """It does not yield to the talker, which is the worst case."""
        replies = self._material.replies()
        reply = np.resize(replies[seed % len(replies)], length)
        return np.concatenate([start_sound(), silence(0.5), reply])[:length]


def _spoken(clips: list[Clip]) -> Samples:
    padded = ((np.pad(clip.audio, 10 * BLOCK), clip) for clip in clips)
    parts = (audio[(clip.start + 5) * BLOCK : (clip.end + 20) * BLOCK] for audio, clip in padded)
    return np.concatenate([at_level(part, -26) for part in parts])


def _add(sound: Samples, part: Samples, block: int) -> None:
    stretch = sound[:, block * BLOCK :][:, : part.shape[1]]
    stretch += part[:, : stretch.shape[1]]
