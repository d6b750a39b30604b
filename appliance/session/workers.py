"""The worker's side of a job. A thread or the simulator steps each lane."""

from appliance.core.errors import ApplianceError
from appliance.engines.stt import open_recognizer
from appliance.engines.tts.piper.voice import open_voice
from appliance.engines.turn_end.smart_turn import SmartTurn
from appliance.models import locate
from appliance.session.jobs import Engine, Job, JobResult, Order, Outcome, Steps
from appliance.settings import Settings


class EngineWorker:
    def __init__(self, name: Engine, engine: object) -> None:
        self.name = name
        self.job: Job | None = None
        self._engine = engine
        self._number = 0
        self._steps: Steps | None = None

    def accept(self, order: Order) -> None:
        if self._steps is not None:
            self._steps.close()
        self._number, self.job = order
        self._steps = None if self.job is None else self.job.steps(self._engine)

    def step(self) -> JobResult | None:
        """Do a little of the job. New orders are to be accepted between steps."""
        if self._steps is None:
            return None
        try:
            piece = next(self._steps)
        except StopIteration as end:
            outcome, value = Outcome.DONE, end.value
        except ApplianceError as error:
            outcome, value = Outcome.FAILED, str(error)
        else:
            return JobResult(self.name, self._number, Outcome.PIECE, piece) if piece else None
        self.job = self._steps = None
        return JobResult(self.name, self._number, outcome, value)


def open_engines(settings: Settings) -> dict[Engine, object]:
    """Load and warm what these settings need."""
    engines: dict[Engine, object] = {
        Engine.RECOGNIZER: open_recognizer(settings),
        Engine.TURN: SmartTurn(locate("smart-turn")),
        Engine.VOICE: open_voice(settings.voice),
    }
    if settings.chats:
        from appliance.engines.llm import open_language_model

        engines[Engine.MODEL] = open_language_model(settings.llm, settings.agent.prompt)
    return engines
