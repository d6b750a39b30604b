"""Runs the waker over a take without the capture chain, and keeps what each look found."""

import pickle
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from appliance.audio.messages import CapturedBlock
from appliance.core.sound import BLOCK, RATE, block_power
from appliance.engines import finish
from appliance.engines.stt.moonshine.model import Moonshine, levelled
from appliance.engines.wake import moonshine as wake
from appliance.engines.wake import phones as wake_phones
from appliance.models import locate
from appliance.session.dispatch import Dispatch
from appliance.session.jobs import Engine
from appliance.session.wake import WakeListener
from appliance.settings.listening import ListeningSettings
from appliance.turns.audio_history import AudioHistory
from scripts.material import wake_voices as voices
from scripts.material.wake_takes import Sound, Take


class Look(NamedTuple):
    start: int  # samples
    end: int
    new: int


class Found(NamedTuple):
    evidence: wake.WakeFeatures
    words: str
    at: float  # seconds into the take at which it was looked for


def looks(sound: Sound) -> Iterator[Look]:
    """Those that the waker asks for. Any sound within 25 dB of the loudest counts as a voice."""
    history, power = AudioHistory(), block_power(sound.voice)
    dispatch = Dispatch(lambda *_: None, print)
    wake_listener = WakeListener(ListeningSettings(), history, dispatch)
    for loud in power > power.max() / 300:
        history.append(CapturedBlock(np.float32(0), loud, 0.0))
        if (
            history.now % 5 == 0
            and not wake_listener.advance()
            and (job := dispatch.job(Engine.RECOGNIZER))
        ):
            dispatch.cancel(Engine.RECOGNIZER)
            end = history.now * BLOCK
            if not sound.end or -RATE // 5 < end - sound.end < 3 * RATE // 2:
                yield Look(end - len(job.audio), end, job.new)


class Examiner:
    """Each look is encoded once for all phrases. Nothing is worked out again in a later run."""

    def __init__(self) -> None:
        fitted = locate("wake-phones")
        self._version = voices.cache_file(fitted.read_bytes()).name
        self._probe = wake_phones.PhoneProbe(fitted)

    @cached_property
    def _model(self) -> Moonshine:
        return Moonshine(locate("moonshine-tiny"))

    @cached_property
    def _spotter(self) -> wake.MoonshineSpotter:
        return wake.MoonshineSpotter(self._model)

    def __call__(self, take: Take) -> tuple[float, float, dict[str, list[Found]]]:
        """Its seconds, those until the end of its phrase, and what was found of each phrase."""
        file = voices.cache_file(self._version, take.name)
        known = pickle.loads(file.read_bytes()) if file.exists() else {}
        phrases = take.holds + take.lacks
        if missing := [phrase for phrase in ("", *phrases) if phrase not in known]:
            sound = cache(take.sound)
            if "" not in known:
                costs = {look: self._costs(sound(), look) for look in looks(sound())}
                known[""] = len(sound().audio) / RATE, sound().end / RATE, costs
            for phrase in filter(None, missing):
                known[phrase] = list(self._found(sound, phrase, known[""][2]))
            file.write_bytes(pickle.dumps(known))
        return *known[""][:2], {phrase: known[phrase] for phrase in phrases}

    def _states(self, sound: Sound, look: Look) -> np.ndarray:
        return finish(self._model.encode(levelled(sound.audio[look.start : look.end])))

    def _costs(self, sound: Sound, look: Look) -> np.ndarray:
        return self._probe(self._states(sound, look)).astype(np.float16)

    def _found(self, sound: Callable[[], Sound], phrase: str, costs: dict) -> Iterator[Found]:
        for look, each in costs.items():
            if suspect := wake.suspected(each.astype(np.float32), phrase, look.new):
                audio, states = sound().audio[look.start : look.end], self._states(sound(), look)
                job = self._spotter.examine(audio, states, phrase, suspect)
                yield Found(*finish(job), look.end / RATE)
