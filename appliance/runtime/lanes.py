"""The worker's side of a job. A thread or the simulator steps each lane."""

from appliance.engines.listener import open_listener
from appliance.engines.piper import open_voice
from appliance.engines.smart_turn import SmartTurn
from appliance.errors import ApplianceError
from appliance.models import locate
from appliance.runtime.jobs import Job, LaneName, Order, Outcome, Result, Steps
from appliance.settings import Settings


class Lane:
    def __init__(self, name: LaneName, engine: object) -> None:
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

    def step(self) -> Result | None:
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
            return Result(self.name, self._number, Outcome.PIECE, piece) if piece else None
        self.job = self._steps = None
        return Result(self.name, self._number, outcome, value)


def open_engines(settings: Settings) -> dict[LaneName, object]:
    """Load and warm what these settings need."""
    engines: dict[LaneName, object] = {
        LaneName.LISTENER: open_listener(settings),
        LaneName.TURN: SmartTurn(locate("smart-turn")),
        LaneName.VOICE: open_voice(settings.voice),
    }
    if settings.chats:
        from appliance.engines.llama import open_language_model

        engines[LaneName.MODEL] = open_language_model(settings.llm, settings.agent.prompt)
    return engines
