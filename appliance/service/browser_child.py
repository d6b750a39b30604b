"""Main's side of the audio process, when a browser takes the sound card's place."""

import itertools
from concurrent.futures import Future
from typing import Any, cast

from appliance.audio.messages import CallAnswer, CallOffer, Frame, NetworkQuality
from appliance.audio.rings import Report
from appliance.core.errors import ApplianceError
from appliance.core.events import CallChanged, DevicesOpened
from appliance.service.audio_child import AudioChild
from appliance.service.child import Death
from appliance.service.control.client import Message
from appliance.service.links import BrowserLink
from appliance.session.session import Session

_NOT_YET = "it is starting: try again in a moment"


class BrowserChild(AudioChild):
    """Passes offers to the audio process, and makes each call a visit of its own."""

    _link_class = BrowserLink
    session: Session  # to be given before the first call

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.in_call = False
        self._network: NetworkQuality | None = None
        self._numbers = itertools.count()
        self._awaited: dict[int, Future[Message]] = {}

    @property
    def browser(self) -> Message:
        return {"in_call": self.in_call, "network": self._network and self._network._asdict()}

    @property
    def awaits_caller(self) -> bool:
        return not self.in_call

    def call(self, sdp: str, servers: list[dict[str, str]]) -> Future[Message]:
        if not self.working:
            raise ApplianceError(_NOT_YET)
        offer = CallOffer(next(self._numbers), str(sdp), servers)
        cast(BrowserLink, self.link).offers.send(offer)
        return self._awaited.setdefault(offer.number, Future())

    def frames(self) -> list[Frame]:
        frames = list(self.link.frames.drain())
        self._read_reports()  # so that no caller is heard before the last one's visit has ended
        return frames if self.in_call else []

    def _take_report(self, report: Report) -> None:
        match report:
            case CallAnswer(refusal=""):
                self._awaited.pop(report.number).set_result({"sdp": report.sdp})
            case CallAnswer():
                self._awaited.pop(report.number).set_exception(ApplianceError(report.refusal))
            case NetworkQuality():
                self._network = report
                self.session.network_measured(report)
            case CallChanged(state="broke up"):
                self._emit(report)
                self.session.conversation.freeze_confirmation()  # a "but" may have been lost
            case CallChanged():
                self._change_caller(report)
            case DevicesOpened():
                super()._take_report(report)
                self._supervisor.mark_working()

    def _change_caller(self, change: CallChanged) -> None:
        self.in_call, self._network = change.state == "connected", None
        self._emit(change)
        self.session.change_caller()  # first, or the end of the sound would be taken for a fault
        if self.in_call and self.opened:
            self._on_start(self.opened)
        else:
            self._on_stop(None)

    def _stopped(self, death: Death | None) -> None:
        super()._stopped(death)
        while self._awaited:
            self._awaited.popitem()[1].set_exception(ApplianceError(_NOT_YET))
        if self.in_call:
            self._change_caller(CallChanged("lost"))
