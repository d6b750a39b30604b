"""Keeps an apology in memory, so that it can be played when there is no worker to voice it."""

import math
from functools import partial

from appliance.session.dispatch import Dispatch
from appliance.session.jobs import Engine, Speak
from appliance.session.reply import Reply, Source

_VISITOR_WAITS_SECONDS = 30.0


class Apology:
    def __init__(self, dispatch: Dispatch, text: str) -> None:
        self._dispatch = dispatch
        self._unvoiced = text
        self._reply: Reply | None = None
        self._owed_until = -math.inf

    def renew(self, text: str) -> None:
        """The last one serves until this one is voiced."""
        self._unvoiced = text

    def prepare(self) -> None:
        """Call it while nobody has the floor."""
        if self._unvoiced and self._dispatch.job(Engine.VOICE) is None:
            reply = Reply(0, 0.0, source=Source.ASIDE)
            reply.clauses, reply.written = [self._unvoiced], True
            done = partial(self._keep, reply)
            self._dispatch.start(Engine.VOICE, Speak(self._unvoiced), done, reply.add, done)

    def owe(self, now: float) -> None:
        self._owed_until = now + _VISITOR_WAITS_SECONDS

    def is_owed(self, now: float) -> bool:
        return self._reply is not None and now < self._owed_until

    def take(self, now: float) -> Reply | None:
        reply = self._reply if self.is_owed(now) else None
        self.waive()
        if reply is not None:
            reply.words_heard = 0  # the last visitor's
        return reply

    def waive(self) -> None:
        self._owed_until = -math.inf

    def _keep(self, reply: Reply, failure: object) -> None:
        self._unvoiced = ""
        if failure is None:
            reply.end_clause()
            self._reply = reply
