"""Goes through one visit, and adds to a tally what the figures and the advice need."""

import math
from collections.abc import Sequence
from typing import Any

from appliance.cli.report.tally import Tally
from appliance.journal.entries import UNANSWERED, Entry, searchable

KINDS = (
    *("turn", "overlap", "dismissed", "missed", "reply", "tool"),
    *("late audio", "volume", "attention"),
)
# In seconds.
REPEAT_WITHIN = 10
_TOO_SOON_TO_REACT = 0.8  # a voice this early in a reply is the rest of the turn
_ONE_WORD = 0.8

_WAITS_BY_ENDING = {
    "whole": ("finished", "unsure", "open", "answer", "dictation", "commit"),
    "greeting": ("open",),
    "ambiguous": ("unsure", "hesitation"),
    "hesitant": ("hesitation",),
    "unfinished": ("unfinished",),
}


def count_visit(tally: Tally, entries: Sequence[Entry], settings: dict[str, Any]) -> None:
    _Count(tally, settings).visit(entries)


class _Count:
    def __init__(self, tally: Tally, settings: dict[str, Any]) -> None:
        self._tally, self._counts, self._settings = tally, tally.counts, settings
        self._turn: Entry | None = None
        self._reply: Entry | None = None
        self._tried_at = self._dozed_at = -math.inf
        self._corrected: set[tuple[str, str]] = set()  # and not since corrected again
        self._unheard_commit = False

    def visit(self, entries: Sequence[Entry]) -> None:
        tools = {entry.facts["id"]: entry.facts for entry in entries if entry.kind == "tool"}
        self._unheard_commit = any(facts.get("confirmed") is False for facts in tools.values())
        for index, entry in enumerate(entries):
            # What a sound that cut a reply came to shows in the next turn or dismissal.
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
                self._counts["said again"] += bool(entry.facts.get("said_again"))
            if "voiced_share" in entry.facts and entry.kind == "turn":
                self._tally.add("voiced share", entry.facts["voiced_share"])
        self._counts["corrections held"] += len(self._corrected)
        self._counts["visits"] += any(e.is_turn or e.is_ignored_speech for e in entries)
        for facts in tools.values():
            self._tally.add("actions", facts["state"])

    def _count_other(self, entry: Entry) -> None:
        facts = entry.facts
        if entry.kind in ("dismissed", "missed"):
            self._tally.add("dismissed", facts["verdict"])
            self._counts["no voice"] += facts["verdict"] == "no voice" and entry.is_ignored_speech
        elif entry.kind == "late audio":
            self._counts["late audio"] += 1
        elif entry.kind == "volume":
            self._tally.add("volume asked for", facts["db"])
        elif entry.kind == "attention" and facts["cause"] in ("no follow-up", "nothing said"):
            self._dozed_at = entry.at
        elif entry.kind == "attention" and facts["cause"] in ("wake phrase", "tap"):
            self._counts["calls"] += 1
            self._counts["called again"] += entry.at - self._dozed_at < REPEAT_WITHIN
        elif entry.kind == "tool" and facts["state"] not in ("open", "frozen"):
            closed = {slot for slot in self._corrected if slot[0] == facts["form"]}
            self._counts["corrections held"] += len(closed)
            self._corrected -= closed

    def _count_turn(self, turn: Entry) -> None:
        facts, tally, self._turn = turn.facts, self._tally, turn
        if facts["wait"]:  # a button's release ends a turn with none
            self._counts[f"ends by {self._wait_key(turn)}"] += 1
            key = "finished" if self._is_wait(turn, "finished") else self._wait_key(turn)
            tally.add(f"waits by {key}", round(1000 * facts["wait"]))
            tally.add("pauses", round(1000 * facts["pause"]))
        if not turn.is_turn:
            return
        self._counts["turns"] += 1
        self._counts["too long"] += facts["seconds"] >= self._settings["turns.longest_turn_s"] - 0.5
        tally.add("routes", facts["route"])
        for stage, ms in facts.get("stages", {}).items():
            tally.add(f"stage {stage}", max(ms, 0))
        if facts["route"] in UNANSWERED:
            self._count_unanswered(turn)
        self._count_corrections(facts)

    def _count_unanswered(self, turn: Entry) -> None:
        facts = turn.facts
        if facts["route"] == "fallback" and "score" in facts and not facts.get("remark"):
            self._tally.add("scores", facts["score"])
        if turn.words and not facts.get("secret"):
            self._tally.add("unanswered", " ".join(turn.words.rstrip(".?! ").lower().split()))

    def _count_corrections(self, facts: dict[str, Any]) -> None:
        if facts["route"] == "hand-over":
            self._corrected.clear()
        slots = {(facts.get("form", ""), slot) for slot in facts.get("corrected", ())}
        self._counts["corrections"] += len(slots) or bool(facts.get("correction_missed"))
        if facts["route"] != "hand-over":
            self._corrected |= slots  # which displaces an earlier correction of the same slot

    def _count_reply(self, reply: Entry, following: Entry | None) -> None:
        facts, self._reply = reply.facts, reply
        self._counts["replies"] += 1
        self._counts["spoken ms"] += round(1000 * facts.get("seconds", 0))
        if not facts.get("cut"):
            return
        self._tally.add("cuts", "joined" if facts.get("retracted") else facts["cut"])
        if facts["source"] not in ("dialogue", "replay"):
            return
        if facts.get("retracted"):
            right = following is not None and bool(following.facts.get("joined"))
        else:
            right = abs(facts.get("remembered", facts["played"]) - facts["begun"]) <= 1
        self._counts["rollbacks"] += 1
        self._counts["rollbacks right"] += right and not self._unheard_commit

    def _count_overlap(self, overlap: Entry, following: Entry | None) -> None:
        facts, tally = overlap.facts, self._tally
        tally.add("overlaps", (facts["outcome"], facts["verdict"]))
        if overlap.is_ignored_speech:
            self._tried_at = overlap.end
        if not overlap.cuts:
            if facts["outcome"] == "resumed" and facts["verdict"] in ("noise", "echo"):
                self._counts[f"dips for {facts['verdict']}"] += 1
            return
        if facts["audible"]:
            tally.add("to silence", facts["silent_ms"])
            tally.add("to duck", facts["yield_ms"])
            tally.add("duck to silence", facts["silent_ms"] - facts["yield_ms"])
        if self._is_rest_of_turn(overlap):
            self._count_cut_in(overlap)
        elif facts["over"] != "end of a question":
            self._count_interruption(overlap, following)

    def _is_rest_of_turn(self, overlap: Entry) -> bool:
        turn, reply = self._turn, self._reply
        if turn is None or reply is None or overlap.facts["verdict"] != "words":
            return False
        early = overlap.at < reply.facts.get("sounded", overlap.at) + _TOO_SOON_TO_REACT
        at_once = reply.at - turn.end < turn.facts["silence"] + 0.5  # and not an action's result
        return bool(early and at_once and turn.facts["wait"] and not overlap.facts.get("remark"))

    def _count_cut_in(self, overlap: Entry) -> None:
        if self._turn is not None:
            pause = round(1000 * (overlap.at - self._turn.end))
            self._tally.add(f"cut in by {self._wait_key(self._turn)}", pause)
        self._counts["cut in"] += 1
        self._counts["cut in, not joined"] += overlap.facts["outcome"] == "cut"

    def _count_interruption(self, overlap: Entry, following: Entry | None) -> None:
        counts, facts = self._counts, overlap.facts
        counts["interruptions"] += 1
        counts["repeats"] += overlap.at - self._tried_at < REPEAT_WITHIN
        self._tried_at = overlap.end
        if facts["verdict"] == "stop":
            return
        turn = following if following and following.kind == "turn" else None
        route = turn.facts["route"] if turn else "mumble"
        short = turn is None or turn.end - overlap.at <= _ONE_WORD
        remark = facts.get("remark") or (turn and turn.facts.get("remark"))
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
        keys, wait = _WAITS_BY_ENDING[turn.facts["ending"]], 1000 * turn.facts["wait"]
        return min(keys, key=lambda key: abs(self._settings[f"turns.{key}_ms"] - wait))

    def _is_wait(self, turn: Entry, key: str) -> bool:
        return bool(abs(self._settings[f"turns.{key}_ms"] - 1000 * turn.facts["wait"]) < 10)
