"""Simulated visits to an information desk, with good settings or with one that is planted bad."""

from itertools import cycle, islice
from pathlib import Path

from appliance.settings import Settings
from appliance.simulate.cores import Pace
from appliance.simulate.scene import Scene
from appliance.simulate.staging import Stage

_MORE = "Tickets are sold on board, and children travel for half. Bicycles and dogs go free."
ANSWERS = [
    {
        "ask": ["When does the boat leave?", "What time is the next boat?", "Boat times"],
        "say": f"The boat leaves from the north pier on the hour, from six until ten. {_MORE}",
    },
    {
        "ask": ["When does the train leave?", "What time is the next train?", "Train times"],
        "say": f"The train leaves from the far platform at a quarter past each hour. {_MORE}",
    },
    {"ask": ["Where can I park?", "Is there a car park?"], "say": "Behind the building."},
    {"ask": ["Where are the toilets?", "I need the bathroom"], "say": "Down the hall."},
]
LONG = ("Could you tell me when the boat leaves?", "When is the next train to the city?")
SHORT = ("Is there somewhere to park?", "Could you tell me where the toilets are?")


def _over_reply(delay, **sound):
    return {"when": "speaking", "delay": delay, **sound}


def interrupting(count):
    questions = islice(cycle(LONG), count + 1)
    return [
        {"say": next(questions)},
        *(_over_reply(1.2 + n % 3 / 4, say=question) for n, question in enumerate(questions)),
        _over_reply(1.0, say="Stop!"),
    ]


def asking(count):
    return [{"say": question} for question in islice(cycle(SHORT), count)]


def agreeing(count):
    words = islice(cycle(["Okay.", "Yeah.", "Right.", "I see."]), count)
    return [s for word in words for s in ({"say": LONG[0]}, _over_reply(1.5, say=word))]


def hesitating(count):
    parts = [("I need, um,", "somewhere to park."), ("I am looking for, um,", "the bathroom.")]
    return [
        step
        for start, rest in islice(cycle(parts), count)
        for step in ({"say": start}, {"when": "next", "delay": 0.7, "say": rest})
    ]


def speaking_softly(count):
    return [step | {"db": -8} for step in asking(count)]


# Each key that `report` is to name, with the bad settings and the visitors who suffer from them.
PLANTED = {
    "interruption.pause_after_ms": ({"interruption": {"pause_after_ms": 1500}}, interrupting),
    "interruption.min_speech_ms": ({"interruption": {"min_speech_ms": 600}}, interrupting),
    "interruption.backchannels": ({"interruption": {"backchannels": []}}, agreeing),
    "interruption.vad_threshold": ({"interruption": {"vad_threshold": 0.999}}, speaking_softly),
    "turns.finished_ms": ({"turns": {"finished_ms": 2500}}, asking),
    "turns.unfinished_ms": (
        {"turns": {"unfinished_ms": 200, "hesitation_ms": 200, "patience": 0}},
        hesitating,
    ),
    "agent.match_threshold": ({"agent": {"match_threshold": 0.95}}, asking),
}


def visit(stage: Stage, folder: Path, steps, tables=None, voice="john", room=None):
    settings = Settings.model_validate({"answer": ANSWERS, **(tables or {})})
    scene = Scene(room=room or {}, step=[{"voice": voice} | step for step in steps])
    return stage.perform(scene, settings, Pace(fixed=True), folder)
