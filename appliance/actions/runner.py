"""Carries out the dialogue's effects, away from the thread that holds the floor."""

import logging
import threading
import uuid
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from appliance.actions.command import run_command
from appliance.actions.diaries import ConflictError
from appliance.actions.expected import expected_of
from appliance.actions.home_assistant import judge_home_assistant
from appliance.actions.ledger import Ledger, UnrecordedError
from appliance.actions.replies import judge, payload
from appliance.actions.web import send_request
from appliance.core import record_format
from appliance.core.paths import data_folder
from appliance.dialogue.bookings.diary import DiaryQuery
from appliance.dialogue.protocol import (
    ActionResult,
    Commit,
    Effect,
    Input,
    Persist,
    Record,
    Restored,
    Run,
)
from appliance.settings import Settings
from appliance.settings.actions import Action

log = logging.getLogger(__name__)


@dataclass
class _Job:
    """A Commit or a Run on its way. It has the settings of its time, which a reload may replace."""

    request: Commit | Run
    settings: Settings
    key: str = field(default_factory=lambda: str(uuid.uuid4()))
    recorded: bool = False
    answered: bool = False

    @property
    def record(self) -> Record:
        if isinstance(request := self.request, Commit):
            return request.record
        form = request.recorded_as or request.action
        return Record(request.id, request.at, form, request.action, "running", request.arguments)

    @property
    def action(self) -> Action:
        return self.settings.actions.get(self.record.action, Action())

    @property
    def is_row(self) -> bool:
        return not (self.action.command or self.action.url)

    @property
    def calls_for_help(self) -> bool:
        return isinstance(self.request, Run) and bool(self.request.recorded_as)


class ActionRunner:
    """Runs each commit and action once, records it, and posts the result for the dialogue."""

    def __init__(self, settings: Settings, post: Callable[[Input], None], rehearse: bool) -> None:
        """A rehearsal stores nothing and runs only read-only actions; the rest just succeed."""
        self.committed: list[dict[str, object]] = []  # in a rehearsal
        self._settings = settings
        self._post = post
        self._rehearse = rehearse
        self._ledger = Ledger(None if rehearse else data_folder() / record_format.FILE, post)
        stores = settings.keeps_things or settings.actions or settings.handover
        self._restored = self._ledger.resume() if stores else Restored()
        self._kept: Persist | None = None
        # Writes keep their order on one thread, and never queue behind a slow action.
        self._writer = ThreadPoolExecutor(1, "records")
        self._runners = ThreadPoolExecutor(4, "action")
        self._callers = ThreadPoolExecutor(2, "help")
        self._calls: deque[Commit | Run] = deque(maxlen=100)
        self._pending = 0
        self._idle = threading.Condition()

    @property
    def behind(self) -> bool:
        """The disk has refused something, which is held until `retry` gets it stored."""
        return self._ledger.behind

    @property
    def loss(self) -> str:
        """What to tell the operator, if the records were taken away during this run."""
        return self._ledger.file.loss

    def resume(self) -> list[Input]:
        """The dialogue's first inputs: what the last run left behind."""
        return [self._restored]

    def reconfigure(self, settings: Settings) -> None:
        self._settings = settings

    def retry(self) -> None:
        """Store what the disk has refused so far, and see that the file is whole. Never blocks."""
        if (self.behind or self._ledger.file.is_open) and not self._pending:
            self._submit(self._writer, self._ledger.catch_up)

    def forget_drafts(self, now: datetime) -> None:
        """A visitor who confirmed nothing is kept for no longer than in the journal."""
        if self._ledger.file.is_open:
            before = now - timedelta(self._settings.journal.keep_days)
            self._submit(self._writer, lambda: self._ledger.forget_drafts(before))

    def carry_out(self, effect: Effect) -> None:
        """Never blocks. A Commit or a Run is answered by an ActionResult, through `post`."""
        if isinstance(effect, Persist) and effect != self._kept:
            self._kept = effect
            self._submit(self._writer, lambda: self._ledger.keep(effect))
        elif isinstance(effect, Commit | Run):
            job = _Job(effect, self._settings)
            if job.calls_for_help and not (job.is_row or self._rehearse):
                self._call_for_help(job)
            else:
                self._submit(self._writer, lambda: self._begin(job), job)

    def settle(self) -> None:
        """Wait until every result has been posted."""
        with self._idle:
            self._idle.wait_for(lambda: not self._pending)

    def close(self) -> None:
        self.settle()
        self.retry()
        self._runners.shutdown()
        self._callers.shutdown()
        self._writer.submit(self._ledger.close)
        self._writer.shutdown()

    def _submit(
        self, executor: ThreadPoolExecutor, work: Callable[[], None], job: _Job | None = None
    ) -> None:
        """Whatever goes wrong in the work, the job's visitor is waiting to be told."""
        with self._idle:
            self._pending += 1
        try:
            future = executor.submit(work)
        except RuntimeError as error:  # no thread can be started
            future = Future()
            future.set_exception(error)
        future.add_done_callback(lambda done: self._finished(done.exception(), job))

    def _finished(self, error: BaseException | None, job: _Job | None) -> None:
        try:
            if error is not None and job is not None:
                self._conclude(job, ActionResult(job.request, "unknown"), type(error).__name__)
            elif error is not None:
                log.error("cannot keep records: %s", type(error).__name__)
        finally:
            with self._idle:
                self._pending -= 1
                self._idle.notify_all()

    def _call_for_help(self, job: _Job) -> None:
        """A call for help waits for neither the disk nor other actions, and may be made twice."""
        if job.request in self._calls:
            return
        self._calls.append(job.request)
        job.recorded = True
        self._submit(self._writer, lambda: self._ledger.begun(job.record, job.key))
        self._submit(self._callers, lambda: self._run(job), job)

    def _begin(self, job: _Job) -> None:
        request, record = job.request, job.record
        if job.is_row and isinstance(request, Run) and request.query:
            return self._answer(job, self._consult(request, request.query))
        if job.is_row or job.calls_for_help or isinstance(request, Commit):
            try:
                if not self._ledger.begin(record, job.is_row, job.key):
                    return self._answer(job, ActionResult(request, self._ledger.outcome(record)))
            except UnrecordedError:
                # With no record, nothing could keep it from being done twice.
                return self._answer(job, ActionResult(request, "failed", retry=True))
            except ConflictError:
                return self._answer(job, ActionResult(request, "failed", refused=True))
            job.recorded = True
        if self._rehearse and isinstance(request, Commit):
            self.committed.append(dict(record.arguments))
        if job.is_row or (self._rehearse and request.irreversible):
            return self._answer(job, ActionResult(request, "done"))
        return self._submit(self._runners, lambda: self._run(job), job)

    def _consult(self, request: Run, query: DiaryQuery) -> ActionResult:
        try:
            bookings = self._ledger.consult(query, request.arguments)
        except UnrecordedError:
            return ActionResult(request, "failed")
        return ActionResult(request, "done", bookings=bookings)

    def _run(self, job: _Job) -> None:
        action, expected = job.action, expected_of(job.request, job.settings)
        perform = run_command if action.command else send_request
        conversation_id = job.request.conversation_id if isinstance(job.request, Run) else ""
        reply = perform(action, payload(action, job.record.arguments, conversation_id), job.key)
        if action.is_home_assistant:
            judged = judge_home_assistant(job.request, action, reply, job.settings.wording.done)
        else:
            judged = judge(job.request, action, expected, reply)
        self._conclude(job, *judged)

    def _conclude(self, job: _Job, result: ActionResult, detail: str) -> None:
        if result.outcome != "done":
            log.warning("action %s: %s: %s", job.record.action or "row", result.outcome, detail)

        def finish() -> None:
            try:
                if job.recorded:
                    told = ": ".join(filter(None, (detail, result.text)))
                    self._ledger.finish(job.record, job.key, result.outcome, told)
            finally:
                self._answer(job, result)

        self._submit(self._writer, finish)

    def _answer(self, job: _Job, result: ActionResult) -> None:
        if not job.answered:
            job.answered = True
            self._post(replace(result, stored=job.recorded and job.record.change is not None))
