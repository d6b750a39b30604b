"""Sorts notes into visits, and folds those about one turn or reply into one entry."""

from collections import deque
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from appliance.core.terminal import printable
from appliance.journal.audio_tap import Clip, onset_of
from appliance.journal.entries import FAULTS, SOUNDS, Entry, searchable
from appliance.language.en.endings import ending_of
from appliance.session.latency import LatencyMeter
from appliance.session.ports import Note
from appliance.settings import Settings

# Of the appliance itself, with or without a visitor.
NEWS = {
    *FAULTS,
    *("started", "stopped", "service", "devices", "mute", "microphone", "disk", "reload"),
    *("clock", "clock jumped", "warning", "xrun", "frames dropped", "notes lost"),
}
_IN_A_VISIT = {*NEWS, "hold", "attention", "volume", "late audio"} - {"started", "service"}
_OF_SUBSTANCE = (*SOUNDS, "reply", "tool")
_NOT_A_VISITOR = ("hush", "mumble")

# The dialogue ends a visit. These end a stretch of sounds of which it has been told nothing.
_QUIET_SECONDS, _LONGEST_SECONDS = 30, 300
_MOST_ENTRIES = 1000
_SETTLES = 0.6  # seconds: a reply or a sound is noted just after the floor has gone idle
_REPEATS_WITHIN, _SAME_WORDS = 15, 0.7


@dataclass(eq=False)
class VisitLog:
    start: float  # monotonic
    entries: list[Entry] = field(default_factory=list)
    unsaved: set[int] = field(default_factory=set)
    clips: dict[int, Clip] = field(default_factory=dict)  # until they are saved
    id: int | None = None
    live: bool = True
    engaged: bool = False  # the dialogue knows of it

    def last(self, *kinds: str) -> Entry | None:
        return next((entry for entry in reversed(self.entries) if entry.kind in kinds), None)


class Recorder:
    """`visits` and `news` hold what is yet to be stored. Whoever stores it clears them."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.visits: list[VisitLog] = []
        self.news: list[Note] = []
        self.visit: VisitLog | None = None
        self._earlier: deque[VisitLog] = deque(maxlen=2)  # an action may outlast its visitor
        self._stages = LatencyMeter()
        self._unrouted: tuple[Note, Clip | None] | None = None
        self._floor = {"state": "idle", "cue": ""}
        self._sounded_at: float | None = None  # when the reply that is playing first did
        self._begun = (0, 0)  # a reply's number, and how many of its words the loudspeaker began
        self._ending = False
        self._active_at = 0.0

    def take(self, note: Note, clip: Clip | None = None) -> None:
        self.advance(note.time)
        if gaps := self._stages.follow(note):
            self._amend("turn", stages={name: round(ms) for name, ms in gaps.items()})
        if note.kind in NEWS and (note.kind != "reload" or "error" in note.facts):
            self.news.append(note)
        if handle := getattr(self, f"_on_{note.kind.replace(' ', '_')}", None):
            handle(note, clip)
        elif note.kind in _IN_A_VISIT and self.visit is not None:
            self._add(note)

    def advance(self, now: float) -> None:
        visit = self.visit
        if visit is None:
            return
        at_rest = self._floor["state"] in ("idle", "starting") and now - self._active_at > _SETTLES
        if not at_rest and len(visit.entries) < 2 * _MOST_ENTRIES:
            return
        if visit.engaged:
            over = now - self._active_at > 3 * self.settings.agent.visit_ends_after_s + 5
        else:
            over = now - self._active_at > _QUIET_SECONDS or now - visit.start > _LONGEST_SECONDS
        if over or self._ending or len(visit.entries) > _MOST_ENTRIES:
            self.end_visit()

    def reconfigure(self, settings: Settings) -> None:
        """An operator tries a change at once, so a new visit begins, unless a form is open."""
        self.settings = settings
        tool = self.visit and self.visit.last("tool")
        if self.visit and not (tool and tool.facts["state"] in ("open", "frozen", "running")):
            self._ending = True

    def end_visit(self) -> None:
        if self.visit is not None:
            self.visit.live = False
            self._touch(self.visit)
            self._earlier.append(self.visit)
        self.visit, self._ending = None, False

    def _on_floor(self, note: Note, _: object) -> None:
        self._floor = note.facts
        if note.facts["cue"] == "first sound":
            self._sounded_at = note.time
            self._amend("reply", sounded=self._within(note.time))
        if self.visit is not None or note.facts["state"] in ("listening", "thinking"):
            self._add(note)

    def _on_attention(self, note: Note, _: object) -> None:
        if self.visit is not None or note.facts["cause"] in ("wake phrase", "press"):
            self._add(note)

    def _on_visit_ended(self, _note: Note, _: object) -> None:
        self._ending = self.visit is not None  # its goodbye may be still to come

    def _on_turn(self, note: Note, clip: Clip | None) -> None:
        """Whose it is shows only once the dialogue has had it."""
        self._unrouted = (note, clip)
        if note.facts["request"] != "dialogue":
            self._on_routed(Note(note.time, "routed", {"route": note.facts["request"]}), None)

    def _on_routed(self, note: Note, _: object) -> None:
        if self._unrouted is None:
            return
        (turn, clip), self._unrouted = self._unrouted, None
        if self._ending:
            self.end_visit()
        visit, entry = self._add(turn, clip, onset_of(turn))
        entry.facts |= {name: value for name, value in note.facts.items() if value}
        entry.facts["ending"] = ending_of(turn.words).name.lower()
        if note.words and self.settings.journal.transcripts:
            entry.facts["topic"] = note.words
        visit.engaged |= note.facts["route"] not in _NOT_A_VISITOR
        self._find_first_try(visit, entry, turn.words)

    def _find_first_try(self, visit: VisitLog, turn: Entry, words: str) -> None:
        """A visitor who was ignored says it again. People who talk among themselves do not."""
        for entry in visit.entries[-2:-30:-1]:
            if entry.kind == "turn" or turn.at - entry.end > _REPEATS_WITHIN:
                return
            if entry.is_ignored_speech and entry.words and not entry.facts.get("secret"):
                likeness = SequenceMatcher(None, searchable(entry.words), searchable(words))
                if likeness.ratio() >= _SAME_WORDS:
                    entry.facts["said_again"] = True
                    self._touch(visit, entry)

    def _on_dismissed(self, note: Note, clip: Clip | None) -> None:
        self._add(note, clip, onset_of(note))

    _on_missed = _on_dismissed

    def _on_stretch(self, note: Note, _: object) -> None:
        self._amend("turn", "dismissed", **note.facts)

    def _on_overlap(self, note: Note, _: object) -> None:
        visit, entry = self.visit, self.visit and self.visit.last(*SOUNDS)
        let_go = note.facts["outcome"] in ("resumed", "ignored")
        if not (let_go and visit and entry and entry.kind == "dismissed"):
            visit, entry = self._add(note)
        onset = note.facts["onset"]
        audible = self._sounded_at is not None and self._sounded_at <= onset
        entry.kind, entry.at = "overlap", self._within(onset)
        entry.facts |= note.facts | {"audible": audible}
        del entry.facts["onset"]
        self._touch(visit, entry)

    def _on_saying(self, note: Note, _: object) -> None:
        self._sounded_at = None
        visit, entry = self._add(note)
        entry.kind = "reply"
        if not visit.engaged and note.facts["source"] == "dialogue":
            entry.facts["unprompted"] = True

    def _on_word(self, note: Note, _: object) -> None:
        number, begun = note.facts["number"], note.facts["index"] + 1
        self._begun = (
            max(self._begun, (number, begun)) if number == self._begun[0] else (number, begun)
        )

    def _on_reply(self, note: Note, _: object) -> None:
        entry = self.visit.last("reply") if self.visit else None
        if entry is None or "lasted" in entry.facts:
            return
        if self.settings.journal.transcripts:
            entry.words, entry.unheard = printable(note.words), printable(note.unheard)
        facts = {name: note.facts[name] for name in ("cut", "seconds", "of_seconds")}
        self._amend(
            "reply",
            **facts,
            lasted=round(self._within(note.time) - entry.at, 2),
            cue=self._floor["cue"],
            played=len(note.words.split()),
            unplayed=len(note.unheard.split()),
            begun=self._begun[1] if self._begun[0] == note.facts["number"] else 0,
        )

    def _on_retracted(self, note: Note, _: object) -> None:
        self._on_reply(note, None)
        self._amend("reply", retracted=True)
        self._amend("turn", retracted=True)

    def _on_remembered(self, note: Note, _: object) -> None:
        self._amend("reply", remembered=note.facts["count"])

    def _on_tool(self, note: Note, _: object) -> None:
        name = note.facts["id"]
        owners = (v for v in self._earlier if any(e.facts.get("id") == name for e in v.entries))
        self._add(note, to=next(owners, None))

    def _add(
        self,
        note: Note,
        clip: Clip | None = None,
        began: float | None = None,
        to: VisitLog | None = None,
    ) -> tuple[VisitLog, Entry]:
        began = note.time if began is None else began
        if to is None:
            to = self.visit = self.visit or VisitLog(began)
        words = printable(note.words) if self.settings.journal.transcripts else ""
        at, number = round(began - to.start, 3), len(to.entries)
        to.entries.append(entry := Entry(at, note.kind, dict(note.facts), words, "", number))
        if clip is not None and self.settings.journal.audio:
            to.clips[number] = clip
        if note.kind not in NEWS:
            self._active_at = note.time
        self._touch(to, entry)
        return to, entry

    def _amend(self, *kinds: str, **facts: object) -> None:
        if self.visit is not None and (entry := self.visit.last(*kinds)):
            entry.facts |= facts
            self._touch(self.visit, entry)

    def _touch(self, visit: VisitLog, entry: Entry | None = None) -> None:
        if entry is not None:
            visit.unsaved.add(entry.number)
        if visit not in self.visits and visit.last(*_OF_SUBSTANCE, "attention"):
            self.visits.append(visit)

    def _within(self, time: float) -> float:
        return round(time - self.visit.start, 3) if self.visit else 0.0
