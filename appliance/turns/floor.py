"""Who has the floor, as a table. The diagram in the manual is drawn from it."""

import enum


class FloorState(enum.Enum):
    STARTING = "starting"  # the echo canceller is learning the room
    IDLE = "idle"
    LISTENING = "listening"  # the user has the floor
    THINKING = "thinking"  # the appliance has it, and has made no sound yet
    SPEAKING = "speaking"
    YIELDING = "yielding"  # playback is ducked or paused until the sound over it is judged


class Cue(enum.Enum):
    SETTLED = "echo learned"
    VOICE = "voice"
    CALL = "button or phrase"
    DISMISSED = "no turn"  # a backchannel, a noise, a bystander or echo
    INTERRUPTION = "interruption"
    CONTINUATION = "same turn goes on"
    TURN_OVER = "turn over"
    ANNOUNCEMENT = "announcement"
    AUDIBLE = "first sound"
    FINISHED = "reply over"
    MUTE = "mute"
    FAULT = "fault"  # a wait ran out, or the worker died
    AUDIO_LOST = "audio lost"


class FloorAction(enum.Enum):
    ANSWER = "answer"
    ANNOUNCE = "announce"
    RESUME = "resume"
    SILENCE = "silence"  # flush the ring, cancel generation and synthesis
    RECORD = "record"  # tell the dialogue which words were played
    RETRACT = "retract"  # take back the last turn, to be joined with what follows
    FORGET = "forget"  # drop what is being heard


_CUT = (FloorAction.SILENCE, FloorAction.RECORD)
_JOIN = (FloorAction.SILENCE, FloorAction.RETRACT)

TRANSITIONS: dict[tuple[FloorState, Cue], tuple[FloorState, tuple[FloorAction, ...]]] = {
    (FloorState.STARTING, Cue.SETTLED): (FloorState.IDLE, (FloorAction.FORGET,)),
    (FloorState.IDLE, Cue.VOICE): (FloorState.LISTENING, ()),
    (FloorState.IDLE, Cue.CALL): (FloorState.LISTENING, ()),
    (FloorState.IDLE, Cue.ANNOUNCEMENT): (FloorState.THINKING, (FloorAction.ANNOUNCE,)),
    (FloorState.LISTENING, Cue.DISMISSED): (FloorState.IDLE, (FloorAction.SILENCE,)),
    (FloorState.LISTENING, Cue.TURN_OVER): (FloorState.THINKING, (FloorAction.ANSWER,)),
    (FloorState.THINKING, Cue.AUDIBLE): (FloorState.SPEAKING, ()),
    (FloorState.THINKING, Cue.VOICE): (FloorState.YIELDING, ()),
    (FloorState.THINKING, Cue.INTERRUPTION): (FloorState.LISTENING, _CUT),
    (FloorState.THINKING, Cue.CALL): (FloorState.LISTENING, _CUT),
    (FloorState.THINKING, Cue.CONTINUATION): (FloorState.LISTENING, _JOIN),
    (FloorState.THINKING, Cue.FINISHED): (FloorState.IDLE, _CUT),
    (FloorState.SPEAKING, Cue.VOICE): (FloorState.YIELDING, ()),
    (FloorState.SPEAKING, Cue.INTERRUPTION): (FloorState.LISTENING, _CUT),
    (FloorState.SPEAKING, Cue.CALL): (FloorState.LISTENING, _CUT),
    (FloorState.SPEAKING, Cue.CONTINUATION): (FloorState.LISTENING, _JOIN),
    (FloorState.SPEAKING, Cue.FINISHED): (FloorState.IDLE, _CUT),
    (FloorState.YIELDING, Cue.DISMISSED): (FloorState.SPEAKING, (FloorAction.RESUME,)),
    (FloorState.YIELDING, Cue.INTERRUPTION): (FloorState.LISTENING, _CUT),
    (FloorState.YIELDING, Cue.CALL): (FloorState.LISTENING, _CUT),
    (FloorState.YIELDING, Cue.CONTINUATION): (FloorState.LISTENING, _JOIN),
    (FloorState.YIELDING, Cue.FINISHED): (FloorState.LISTENING, _CUT),
}

# These apply in every state but STARTING.
FROM_ANYWHERE: dict[Cue, tuple[FloorState, tuple[FloorAction, ...]]] = {
    Cue.MUTE: (FloorState.IDLE, (*_CUT, FloorAction.FORGET)),
    Cue.FAULT: (FloorState.IDLE, (*_CUT, FloorAction.FORGET)),
    Cue.AUDIO_LOST: (FloorState.STARTING, (*_CUT, FloorAction.FORGET)),
}

AGENT_STATES = (FloorState.THINKING, FloorState.SPEAKING, FloorState.YIELDING)

# Far longer than the slowest board needs for a first word, and short enough that nobody gives up.
STALL_SECONDS = 30.0


class Floor:
    def __init__(self, longest_turn: float) -> None:
        self.state = FloorState.STARTING
        self.longest_turn = longest_turn
        self._progress_at = 0.0

    def handle(self, cue: Cue, now: float) -> tuple[FloorAction, ...]:
        """A cue that means nothing in the present state changes nothing."""
        move = TRANSITIONS.get((self.state, cue))
        if move is None and self.state is not FloorState.STARTING:
            move = FROM_ANYWHERE.get(cue)
        if move is None:
            return ()
        self.state, actions = move
        self._progress_at = now
        return actions

    def progress(self, now: float) -> None:
        """More of the reply has been played."""
        self._progress_at = now

    def overdue(self, now: float) -> bool:
        if self.state in (FloorState.STARTING, FloorState.IDLE):
            return False
        allowed = STALL_SECONDS + (self.longest_turn if self.state is FloorState.LISTENING else 0)
        return now - self._progress_at > allowed


def diagram() -> str:
    """The table in Mermaid's notation."""
    lines = ["stateDiagram-v2", f"    [*] --> {FloorState.STARTING.value}"]
    for (state, cue), (target, actions) in TRANSITIONS.items():
        done = " / " + ", ".join(action.value for action in actions) if actions else ""
        lines.append(f"    {state.value} --> {target.value}: {cue.value}{done}")
    return "\n".join(lines)
