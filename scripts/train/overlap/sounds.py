"""What is said and sounded in training, with what each sound really is."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import soxr

from appliance.core.sound import RATE, Samples
from appliance.core.sound_files import read_recording
from appliance.language.en import wordlists
from appliance.settings.interruption import InterruptionSettings
from appliance.simulate.sounds import hum, spoken
from scripts.material.made_noises import made_noise
from scripts.material.trials import is_for_training, manifest

Random = np.random.Generator

VOICES = ("ljspeech", "john", "kristin", "norman")
LINES = {
    "stop": """Stop.|Wait.|Wait!|No, no.|Hold on.|Hang on.|Stop, please.|Wait, wait.|Quiet.|Enough.
        Be quiet.|Okay, stop.|No!|Shut up.""",
    "backchannel": """Uh-huh.|Yeah.|Yeah, okay.|Okay.|Sure.|I see.|Got it.|That's right.|Yep.|Oh.
        Alright.|Great.|Cool.|Exactly.|Of course.""",
    "reaction": """Lovely.|Oh, good.|Interesting.|Good to know.|Fair enough.|That's handy.|Oh dear.
        How nice.|Amazing.|That's a relief.|I didn't know that.|Oh, I get it.|Brilliant.|Perfect.
        That sounds good.|Ah, understood.|That's a shame.|Very good.|Awesome.|Oh, that's clever.
        Good.|Fine.|Gosh.|Indeed.|True.|Neat.|Excellent.|That's great.|Oh, how funny.|I like that.
        Sounds lovely.|That's useful.|Oh, fancy that.|Not bad.|Super.|Right, I follow.|Absolutely.
        Well, that's good news.|Oh, that's nice.|Fantastic.|How interesting.|That's fine.|Wow.
        Yeah, I know.|Ah, that explains it.|Very impressive.|Oh, my goodness.|Okay, good.
        That's kind of you.|What a good idea.|Oh, that's easy.|That's wonderful.|Good point.
        Ah, right.|That sounds fun.|Oh, I like it.|Well, well.|That's very clear.|Glad to hear it.
        Oh, perfect.|Oh, nice.|Makes sense.|Nice.|Works for me.|Can't wait.|Sounds cosy.|Love it.
        That's helpful, thanks.|Even better.|I'm with you.|That'll do nicely.|How civilised.
        Sounds comfy.|Ooh, tasty.|Just the thing.|Right up my street.|Nice and simple.""",
    "word": """Thursday.|Sunday.|Go on.|What?|Cancel.|Large.|Hello.|Louder.|Twelve.|Why?|Sorry?
        Okay, but when?|No, Monday.|Say that again.|Not that.|How much?|Where?|That's too late.
        I disagree.|Which day?|Pardon?|Slower.|Tomorrow.|The second.|Not true.|Since when?|Evening.
        Excuse me.|That's not it.|Medium.|Never mind.|Who?|That's incorrect.|I said two.|What time?
        Too early.|That's no good.|Not today.|Are you sure?|I can't.|Wrong day.|How long?|Speak up.
        Goodbye.|Start again.|That's too much.|I don't agree.|Help me.|Morning.|It isn't.
        That's not right.|That's too far.|Which door?|What do you mean?|Not really.
        That's a mistake.|It's too small.|I don't think so.|For how many?|Afternoon.
        That's the wrong one.|What for?|That's not good.|That's not fair.|That makes no sense.
        I don't like that.|Sounds wrong.|How come?|That's expensive.|Not helpful.|I don't get it.
        That won't work.|Nice, but when?|Too fast.|That's wrong.|Which one?|Is that all?
        I'm allergic.|Good for what?|Skip that.""",
    "sentence": """Where can I leave my bags?|Actually, make it half past seven.
        Did you see the match last night?|Oh seven seven, four one two, nine.
        Yes, but how much is it?|That's good, and what about dogs?|Okay, can I pay by card?
        We should leave before it rains.|Right, so where do I go next?|No, I meant the other one.
        Wait, I have a question.|Nice, but I need it on Friday.|She said it was upstairs.
        I see, and is there a lift?|Stop the timer for the eggs.""",
}
_SETTINGS = InterruptionSettings()
_STOPS, _BACKCHANNELS = wordlists.stop_words(_SETTINGS), wordlists.backchannels(_SETTINGS)


@dataclass(frozen=True)
class Sound:
    audio: Samples  # from just before its start
    kind: str  # a key of LINES, or hum, noise, fragment or echo
    text: str
    speaker: str
    recorded: bool = False


Sounds = dict[tuple[str, bool], list[Sound]]  # by kind, and by whether they are recorded


def by_kind(folder: Path) -> Sounds:
    """The few recorded reactions are kept with the synthesised ones."""
    sounds = defaultdict(list)
    for sound in (*_recorded(folder), *_synthesised(np.random.default_rng(0))):
        sounds[sound.kind, sound.recorded and sound.kind != "reaction"].append(sound)
    return dict(sounds)


def _recorded(folder: Path) -> Iterator[Sound]:
    for row in filter(is_for_training, manifest(folder)):
        if row["kind"] in ("echo", "rooms", "wake") or row["label"] == "meeting_talk":
            continue
        start, end = float(row["speech_start"] or 0), float(row["speech_end"] or row["seconds"])
        audio = read_recording(folder / row["file"])
        if row["label"] == "dishes":  # many clatters, each a noise of its own
            for at in range(0, len(audio) - 2 * RATE, len(audio) // 16):
                yield Sound(audio[at : at + 2 * RATE], "noise", "", f"dishes {at}", recorded=True)
            continue
        audio = audio[round(max(0, start - 0.05) * RATE) : round((end + 0.1) * RATE)]
        kind = "noise" if not row["text"] else _kind_of(row["text"])
        if kind != "word" or row["kind"] == "words":  # a short turn may be a reaction or an answer
            yield Sound(audio[: 6 * RATE], kind, row["text"], row["speaker"], recorded=True)


def _kind_of(text: str) -> str:
    if _STOPS.holds(text) or _BACKCHANNELS.holds(text):
        return "stop" if _STOPS.holds(text) else "backchannel"
    if f"{text.capitalize()}." in lines("reaction"):
        return "reaction"
    return "sentence" if len(text.split()) > 3 else "word"


def lines(kind: str) -> list[str]:
    return [line.strip() for line in LINES[kind].replace("\n", "|").split("|")]


def _synthesised(rng: Random) -> Iterator[Sound]:
    for kind in LINES:
        for line in lines(kind):
            yield from (Sound(spoken(line, voice), kind, line, voice) for voice in VOICES)
    for number in range(400):
        yield Sound(made_noise(rng), "noise", "", f"noise {number}")
    for number in range(60):
        yield Sound(hum(rng.uniform(90, 240), rng), "hum", "mm-hm", f"hum {number}")


def varied(sound: Sound, rng: Random) -> Sound:
    """As if from a larger or smaller throat, through another microphone."""
    stretch = 0.3 if sound.kind == "noise" else 0.1
    rate = round(RATE * np.exp(rng.uniform(-stretch, stretch)), -2)
    audio = soxr.resample(sound.audio, RATE, rate)
    size = 1 << len(audio).bit_length()
    hertz = np.fft.rfftfreq(size, 1 / RATE)
    shape = 10 ** (np.interp(hertz, [0, 300, 1000, 3000, 8000], rng.normal(0, 3, 5)) / 20)
    shape *= hertz / np.hypot(hertz, rng.uniform(40, 250))
    if rng.random() < 0.15:
        shape /= 1 + (hertz / 3600) ** 30
    audio = np.fft.irfft(np.fft.rfft(audio, size) * shape)[: len(audio)]
    return replace(sound, audio=audio.astype(np.float32))
