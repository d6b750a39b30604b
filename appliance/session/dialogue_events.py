"""Reports what each step of the dialogue did: where a turn went, and how far each action is."""

from collections.abc import Iterable
from dataclasses import asdict

from appliance.core.events import ReplyRemembered, ToolChanged, ToolState, TurnRouted
from appliance.dialogue.history import History
from appliance.dialogue.protocol import (
    ActionResult,
    Commit,
    Effect,
    Persist,
    Played,
    Record,
    Routed,
    Run,
)
from appliance.session.ports import Ports


class DialogueEvents:
    """Turns the dialogue's effects, and the results of its actions, into events."""

    def __init__(self, ports: Ports) -> None:
        self._ports = ports
        self._open: dict[str, Record] = {}

    def effect(self, effect: Effect) -> None:
        match effect:
            case Routed():
                fields = asdict(effect)
                fields["corrected"] = list(effect.corrected)
                self._ports.emit(TurnRouted(words=fields.pop("topic"), **fields))
            case Commit() | Run():
                self._request(effect, "running")
            case Persist():
                self._drafts(effect.open, effect.closed)

    def result(self, result: ActionResult) -> None:
        self._request(result.request, "refused" if result.refused else result.outcome)

    def played(self, played: Played, before: History, after: History) -> None:
        """Counted in the history itself, so that a report can check it against the loudspeaker."""
        answers_a_turn = before != after or (before and before[-1].role == "user")
        if played.cut and after and answers_a_turn:
            last = after[-1]
            count = len(last.content.split()) if last.role == "assistant" else 0
            self._ports.emit(ReplyRemembered(played.number, count))

    def _request(self, request: Commit | Run, state: ToolState) -> None:
        if isinstance(request, Commit):
            self._open.pop(request.record.id, None)
            self._record(request.record, state, confirmed=request.record.confirmation_heard)
        else:
            self._ports.emit(ToolChanged(request.id, request.recorded_as, request.action, state))

    def _drafts(self, still_open: Iterable[Record], closed: Iterable[Record]) -> None:
        before, self._open = self._open, {record.id: record for record in still_open}
        for record in closed:
            before.pop(record.id, None)
            self._record(record, "abandoned" if record.status == "frozen" else record.status)
        for record in self._open.values():
            earlier = before.pop(record.id, None)
            if earlier is None or earlier.status != record.status:
                self._record(record, record.status)
        for record in before.values():
            self._record(record, "undone")

    def _record(self, record: Record, state: ToolState, confirmed: bool | None = None) -> None:
        self._ports.emit(ToolChanged(record.id, record.form, record.action, state, confirmed))
