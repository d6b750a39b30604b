"""Writes a visit as a scene: the visitor's own sounds, each timed against the reply before it."""

import wave
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import tomlkit

from appliance.core.errors import ApplianceError
from appliance.core.sound import RATE, USER_DBFS
from appliance.core.terminal import moment, wrap
from appliance.journal.entries import SOUNDS, Entry
from appliance.journal.explain import Explainer
from appliance.journal.reading import JournalReader, Summary

_FIRST_LINE = "# A visit from the journal"
_SETTLING = 0.5  # seconds that a scene lets pass before it looks for an idle floor


class Sound(NamedTuple):
    entry: Entry
    start: float
    pcm: bytes

    @property
    def end(self) -> float:
        return self.start + len(self.pcm) / 2 / RATE


class Exported(NamedTuple):
    files: list[Path]
    complaints: list[int]  # the steps that were ignored, and are now expected not to be
    left_out: int  # turns whose sound was not kept


def export(journal: JournalReader, visit: Summary, path: Path) -> Exported:
    entries, kept = journal.entries(visit.id), journal.sounds(visit.id)
    standing = [
        e for e in entries if e.kind in SOUNDS and not (e.cuts or e.fields.get("retracted"))
    ]
    sounds = _apart([Sound(e, *kept[e.number]) for e in standing if e.number in kept])
    if not sounds:
        raise ApplianceError(
            f"visit {visit.id} has no audio: to keep that of later visits, "
            "run `appliance config set journal.audio true`"
        )
    if path.suffix != ".toml":
        raise ApplianceError(f"{path} is no name for a scene: end it with .toml")
    if path.exists() and not path.read_bytes().startswith(_FIRST_LINE.encode()):
        raise ApplianceError(f"{path} exists, and is no exported visit: give another name")
    settings = journal.settings(visit.settings)
    explainer, document = Explainer(entries, settings), _head(visit, sounds)
    exported = Exported([path], [], sum(e.is_turn and e.number not in kept for e in entries))
    for index, sound in enumerate(sounds):
        exported.files.append(path.with_name(f"{path.stem}-{index + 1:02}.wav"))
        _write_sound(exported.files[-1], sound.pcm)
        steps = list(_steps(sounds, index, entries, settings))
        steps[-1] |= {"play": exported.files[-1].name, "as_recorded": True}
        for step in steps:
            told = explainer.tell(sound.entry)
            document["step"].append(_table(step, f"{told.words} {told.why}" * ("play" in step)))
        if sound.entry.kind != "turn" and steps[-1].get("expect") in ("answered", "interrupts"):
            exported.complaints.append(len(document["step"]))
    path.write_text(tomlkit.dumps(document), "utf-8")
    return exported


def _apart(sounds: list[Sound]) -> list[Sound]:
    """Each was kept with a margin, which the one before may also hold."""
    apart: list[Sound] = []
    for sound in sorted(sounds, key=lambda sound: sound.start):
        shared = round(max(0, apart[-1].end - sound.start) * RATE) if apart else 0
        if rest := sound.pcm[2 * shared :]:
            apart.append(Sound(sound.entry, sound.start + shared / RATE, rest))
    return apart


def _head(visit: Summary, sounds: list[Sound]) -> Any:
    """The room's echo is made up, so it is set as loud as the visitor was."""
    turns = [sound for sound in sounds if sound.entry.kind == "turn"] or sounds
    level = median(sound.entry.fields["level_db"] for sound in turns)
    document = tomlkit.parse(f"{_FIRST_LINE}: {visit.id}, of {moment(visit.time)}.\n")
    document["date"] = datetime.fromtimestamp(int(visit.time))
    document["room"] = {"name": "desk", "mic_db": min(max(round(level - USER_DBFS), -40), 40)}
    document["room"].add(tomlkit.nl())
    document["step"] = tomlkit.aot()
    return document


def _steps(
    sounds: list[Sound], index: int, entries: list[Entry], settings: dict[str, Any]
) -> Iterator[dict[str, Any]]:
    sound = sounds[index]
    step, after = _timing(sounds, index, entries), sounds[index - 1].end if index else -1.0
    causes = [
        entry.fields["cause"]
        for entry in entries
        if entry.kind == "attention" and after - 1 < entry.at < sound.entry.end
    ]
    woken_at = [e.at for e in entries if e.fields.get("cause") == "wake phrase"]
    if any(after < at < sound.start + _SETTLING for at in woken_at):  # the clip lacks the phrase
        yield step | {"say": settings["listening.wake_phrase"]}
        step = {"when": "next", "delay": 0.0}
    if "press" in causes:
        step["button"] = "tap" if "tap" in causes else "hold"
    # A step is judged together with those that follow it at once.
    alone = index + 1 == len(sounds) or _timing(sounds, index + 1, entries)["when"] != "next"
    if alone and (expected := _expected(sound, entries)):
        step["expect"] = expected
    yield step


def _timing(sounds: list[Sound], index: int, entries: list[Entry]) -> dict[str, Any]:
    """Other settings give replies at other times, so a visitor waits for the same cue."""
    sound, before = sounds[index], sounds[index - 1] if index else None
    if before is None:
        return {"when": "idle", "delay": _SETTLING}
    floors = [e for e in entries if e.kind == "floor" and before.entry.end < e.at <= sound.start]
    if sound.entry.fields.get("over", "silence") == "silence":
        idle = [entry.at for entry in floors if entry.fields["state"] == "idle"]
        when, since = "idle", max([before.end + _SETTLING, *idle])
    elif began := [entry.at for entry in floors if entry.fields["cue"] == "first sound"]:
        when, since = "speaking", began[-1]
    else:
        when, since = "next", before.end
    return {"when": when, "delay": round(max(0.0, sound.start - since), 2)}


def _expected(sound: Sound, entries: list[Entry]) -> str | None:
    """What happened; but a sound that shows signs of having been a visitor's is to be answered."""
    entry, fields = sound.entry, sound.entry.fields
    over_reply = fields.get("over", "silence") != "silence"
    if entry.kind == "turn":
        replied = "stages" in fields
        if fields["route"] == "hush" and fields["over"] == "reply":
            return "stops"
        if not replied or fields["over"] not in ("silence", "reply"):
            return None  # no expectation: a small shift in time would change the outcome
        return "interrupts" if over_reply else "answered"
    nobody_else = not any(other.is_turn for other in entries)
    if fields.get("said_again") or (entry.is_ignored_speech and nobody_else):
        return "interrupts" if over_reply else "answered"
    return "goes on" if fields.get("over") == "reply" else None if over_reply else "unanswered"


def _table(step: dict[str, Any], remark: str) -> Any:
    table = tomlkit.table()
    for line in wrap(remark, 96) if remark else ():
        table.add(tomlkit.comment(line))
    table.update(step)
    return table


def _write_sound(path: Path, pcm: bytes) -> None:
    with path.open("wb") as file, wave.open(file, "wb") as sound:
        sound.setparams((1, 2, RATE, 0, "NONE", ""))
        sound.writeframes(pcm)
