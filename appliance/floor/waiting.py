"""How long a silence must last before the user's turn is over."""

from appliance.dialogue.protocol import Expectation
from appliance.floor.endings import Ending, ending_of
from appliance.settings.turns import TurnSettings


def wait_after(
    text: str,
    finished: float,
    expectation: Expectation,
    pauses: tuple[float, ...],
    settings: TurnSettings,
) -> float:
    """Seconds from the user's last sound."""
    return {
        Ending.WHOLE: settings.finished_ms if finished > 0.5 else settings.unsure_ms,
        Ending.GREETING: settings.greeting_ms,
        Ending.DOUBTFUL: settings.unsure_ms,
        Ending.HESITANT: settings.hesitation_ms,
        Ending.UNFINISHED: settings.unfinished_ms,
    }[ending_of(text)] / 1000
