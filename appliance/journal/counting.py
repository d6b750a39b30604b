"""Goes through one visit, and adds to a tally what `report` and the metrics need."""

import math
from collections.abc import Sequence
from typing import Any

from appliance.journal.entries import UNANSWERED, Entry, searchable
from appliance.journal.tally import Tally

KINDS = (
    *("turn", "overlap", "dismissed", "missed", "reply", "tool"),
    *("late audio", "volume", "attention", "xrun"),
)
# What an overlap in a call through the browser has, with each one's heading.
NETWORK = {
    "jitter_ms": "jitter, ms",
    "loss_percent": "loss, %",
    "buffer_ms": "buffer delay here, ms",
    "far_buffer_ms": "buffer delay in the browser, ms",
    "round_trip_ms": "round trip, ms",
}
# In seconds.
REPEAT_WITHIN = 10
_TOO_SOON_TO_REACT = 0.8  # a voice this early in a reply is the rest of the turn
_ONE_WORD = 0.8

_WAITS_BY_ENDING = {
    "whole": ("finished", "unsure", "open", "answer", "dictation", "commit"),
    "open": ("open", "dictation"),
    "hesitant": ("hesitation",),
    "unfinished": ("unfinished",),
    # A journal keeps its turns over an upgrade.
    "greeting": ("open",),
    "ambiguous": ("unsure", "hesitation"),
}


class VisitCounter:
    """Adds one visit to a tally."""

    def __init__(self, tally: Tally, settings: dict[str, Any]) -> None:
        self._tally, self._counts, self._settings = tally, tally.counts, settings
        self._turn: Entry | None = None
        self._reply: Entry | None = None
        self._tried_at = self._dozed_at = -math.inf
        self._hummed_at: float | None = None  # the first "um" or "okay" over this reply
        self._corrected: set[tuple[str, str]] = set()  # form and slot, until the form closes
        self._unheard_commit = False

    def count(self, entries: Sequence[Entry]) -> None:
        entries = [entry for entry in entries if entry.kind in KINDS]
        tools = {entry.fields["id"]: entry.fields for entry in entries if entry.kind == "tool"}
        self._unheard_commit = any(fields.get("confirmed") is False for fields in tools.values())
        for index, entry in enumerate(entries):
            # The next turn or dismissal shows what became of a sound that cut a reply.
            later = (e for e in entries[index + 1 : index + 8] if e.kind in ("turn", "dismissed"))
            match entry.kind:
                case "turn":
                    self._count_turn(entry)
                case "reply":
                    self._count_reply(entry, next(later, None))
                case "overlap":
                    self._count_overlap(entry, next(later, None))
                case _:
                    self._count_other(entry)
            if entry.is_ignored_speech:
                self._counts["ignored speech"] += 1
                self._counts["said again"] += bool(entry.fields.get("said_again"))
            if "voiced_share" in entry.fields and entry.kind == "turn":
                self._tally.add("voiced share", entry.fields["voiced_share"])
        self._counts["corrections held"] += len(self._corrected)
        self._counts["visits"] += any(e.is_turn or e.is_ignored_speech for e in entries)
        for fields in tools.values():
            self._tally.add("actions", fields["state"])

    def _count_other(self, entry: Entry) -> None:
        fields = entry.fields
        if entry.kind in ("dismissed", "missed"):
            self._tally.add("dismissed", fields["verdict"])
            self._counts["no voice"] += fields["verdict"] == "no voice" and entry.is_ignored_speech
        elif entry.kind == "late audio":
            self._counts["late audio"] += 1
        elif entry.kind == "xrun":
            self._counts["xruns"] += fields["count"]
        elif entry.kind == "volume":
            self._tally.add("volume asked for", fields["db"])
        elif entry.kind == "attention" and fields["cause"] in ("no follow-up", "nothing said"):
            self._dozed_at = entry.at
        elif entry.kind == "attention" and fields["cause"] in ("wake phrase", "tap"):
            self._counts["calls"] += 1
            self._counts["called again"] += entry.at - self._dozed_at < REPEAT_WITHIN
        elif entry.kind == "tool" and fields["state"] not in ("open", "frozen"):
            closed = {slot for slot in self._corrected if slot[0] == fields["form"]}
            self._counts["corrections held"] += len(closed)
            self._corrected -= closed

    def _count_turn(self, turn: Entry) -> None:
        fields, tally, self._turn = turn.fields, self._tally, turn
        if fields["wait"]:  # a button's release ends a turn with none
            self._counts[f"ends by {self._wait_key(turn)}"] += 1
            key = "finished" if self._is_wait(turn, "finished") else self._wait_key(turn)
            tally.add(f"waits by {key}", round(1000 * fields["wait"]))
            tally.add("pauses", round(1000 * fields["pause"]))
        if not turn.is_turn:
            return
        self._counts["turns"] += 1
        self._counts["too long"] += (
            fields["seconds"] >= self._settings["turns.longest_turn_s"] - 0.5
        )
        tally.add("routes", fields["route"])
        for stage, ms in fields.get("stages", {}).items():
            tally.add(f"stage {stage}", max(ms, 0))
        if fields["route"] in UNANSWERED:
            self._count_unanswered(turn)
        self._count_corrections(fields)

    def _count_unanswered(self, turn: Entry) -> None:
        fields = turn.fields
        if fields["route"] == "fallback" and "score" in fields and not fields.get("remark"):
            self._tally.add("scores", fields["score"])
        if turn.words and not fields.get("secret"):
            self._tally.add("unanswered", " ".join(turn.words.rstrip(".?! ").lower().split()))

    def _count_corrections(self, fields: dict[str, Any]) -> None:
        if fields["route"] == "hand-over":
            self._corrected.clear()
        slots = {(fields.get("form", ""), slot) for slot in fields.get("corrected", ())}
        self._counts["corrections"] += len(slots) or bool(fields.get("correction_missed"))
        if fields["route"] != "hand-over":
            self._corrected |= slots  # which displaces an earlier correction of the same slot

    def _count_reply(self, reply: Entry, following: Entry | None) -> None:
        fields, self._reply, self._hummed_at = reply.fields, reply, None
        self._counts["replies"] += 1
        self._counts["spoken ms"] += round(1000 * fields.get("seconds", 0))
        if not fields.get("cut"):
            return
        self._tally.add("cuts", "joined" if fields.get("retracted") else fields["cut"])
        if fields["source"] not in ("dialogue", "replay"):
            return
        if fields.get("retracted"):
            right = following is not None and bool(following.fields.get("joined"))
        else:
            right = abs(fields.get("remembered", fields["played"]) - fields["begun"]) <= 1
        self._counts["rollbacks"] += 1
        self._counts["rollbacks right"] += right and not self._unheard_commit

    def _count_overlap(self, overlap: Entry, following: Entry | None) -> None:
        fields, tally = overlap.fields, self._tally
        tally.add("overlaps", (fields["outcome"], fields["verdict"]))
        for name in NETWORK.keys() & fields.keys():
            tally.add(name, fields[name])
        if overlap.is_ignored_speech:
            self._tried_at = overlap.end
        if not overlap.cuts:
            if fields["outcome"] == "resumed" and fields["verdict"] in ("noise", "echo"):
                self._counts[f"dips for {fields['verdict']}"] += 1
            if fields["verdict"] == "backchannel" and self._hummed_at is None:
                self._hummed_at = overlap.at
            return
        if fields["audible"]:
            tally.add("to silence", fields["silent_ms"])
            tally.add("to duck", fields["yield_ms"])
            tally.add("duck to silence", fields["silent_ms"] - fields["yield_ms"])
        if self._is_rest_of_turn(overlap):
            self._count_cut_in(overlap)
        elif fields["over"] != "end of a question":
            self._count_interruption(overlap, following)

    def _is_rest_of_turn(self, overlap: Entry) -> bool:
        turn, reply = self._turn, self._reply
        if turn is None or reply is None or overlap.fields["verdict"] != "words":
            return False
        # In "I need… um… a map" the turn goes on from the "um", which was let pass.
        joined = overlap.fields["outcome"] == "joined"
        went_on = self._hummed_at if joined and self._hummed_at is not None else overlap.at
        early = went_on < reply.fields.get("sounded", overlap.at) + _TOO_SOON_TO_REACT
        at_once = reply.at - turn.end < turn.fields["silence"] + 0.5  # and not an action's result
        return bool(early and at_once and turn.fields["wait"] and not overlap.fields.get("remark"))

    def _count_cut_in(self, overlap: Entry) -> None:
        if self._turn is not None:
            pause = round(1000 * (overlap.at - self._turn.end))
            self._tally.add(f"cut in by {self._wait_key(self._turn)}", pause)
        self._counts["cut in"] += 1
        self._counts["cut in, not joined"] += overlap.fields["outcome"] == "cut"

    def _count_interruption(self, overlap: Entry, following: Entry | None) -> None:
        counts, fields = self._counts, overlap.fields
        counts["interruptions"] += 1
        counts["repeats"] += overlap.at - self._tried_at < REPEAT_WITHIN
        self._tried_at = overlap.end
        if fields["verdict"] == "stop":
            return
        turn = following if following and following.kind == "turn" else None
        route = turn.fields["route"] if turn else "mumble"
        short = turn is None or turn.end - overlap.at <= _ONE_WORD
        remark = fields.get("remark") or (turn and turn.fields.get("remark"))
        # In a form an "okay" may be a yes, and "wait" gets a reply that is meant.
        if remark and short and route != "form":
            counts[f"cut by {remark}"] += 1
            if overlap.words:
                self._tally.add(f"words of {remark}", searchable(overlap.words))
            counts["false interruptions"] += remark == "assent"
        elif route == "mumble" or (short and route in UNANSWERED):
            counts["false interruptions"] += 1
            counts["cut by a scrap"] += 1

    def _wait_key(self, turn: Entry) -> str:
        """The setting that was meant for this ending. `finished_ms` may have outlasted it."""
        keys, wait = _WAITS_BY_ENDING[turn.fields["ending"]], 1000 * turn.fields["wait"]
        return min(keys, key=lambda key: abs(self._settings[f"turns.{key}_ms"] - wait))

    def _is_wait(self, turn: Entry, key: str) -> bool:
        return bool(abs(self._settings[f"turns.{key}_ms"] - 1000 * turn.fields["wait"]) < 10)
