import random
from pathlib import Path

import pytest

from appliance.turns.floor import (
    AGENT_STATES,
    Cue,
    Floor,
    FloorAction,
    FloorState,
    Situation,
    diagram,
)
from appliance.turns.utterance import Over
from appliance.turns.verdict import Verdict


@pytest.mark.parametrize("seed", range(20))
def test_any_run_of_cues_keeps_the_promises(seed):
    chance, floor = random.Random(seed), Floor(longest_turn=30)
    for now in range(500):
        before = floor.state
        actions = floor.handle(chance.choice(list(Cue)), now)
        had, has = before in AGENT_STATES, floor.state in AGENT_STATES
        # A reply that loses the floor is silenced, and is either recorded or taken back.
        assert (had and not has) <= (FloorAction.SILENCE in actions)
        assert (had and not has) <= (
            (FloorAction.RECORD in actions) != (FloorAction.RETRACT in actions)
        )
        assert (has and not had) == bool({FloorAction.ANSWER, FloorAction.ANNOUNCE} & set(actions))
        assert not (has and FloorAction.SILENCE in actions)
        assert floor.overdue(now + 61) == (
            floor.state not in (FloorState.IDLE, FloorState.STARTING)
        )


@pytest.mark.parametrize(
    "state", [state for state in FloorState if state is not FloorState.STARTING]
)
def test_a_fault_frees_the_floor(state):
    floor = Floor(longest_turn=30)
    floor.state = state
    floor.handle(Cue.FAULT, 0)
    assert floor.state is FloorState.IDLE


@pytest.mark.parametrize(
    ("situation", "cue"),
    [
        ({"verdict": Verdict.UNDECIDED}, None),
        ({"verdict": Verdict.WORDS}, Cue.INTERRUPTION),
        ({"verdict": Verdict.BACKCHANNEL}, Cue.DISMISSED),
        ({"verdict": Verdict.BACKCHANNEL, "over": Over.QUESTION}, Cue.INTERRUPTION),
        ({"verdict": Verdict.MUMBLE}, Cue.DISMISSED),
        ({"verdict": Verdict.MUMBLE, "over": Over.QUESTION}, Cue.INTERRUPTION),
        ({"verdict": Verdict.WORDS, "guarded": True}, Cue.DISMISSED),
        ({"verdict": Verdict.WORDS, "guarded": True, "emergency": True}, Cue.INTERRUPTION),
        ({"verdict": Verdict.STOP, "guarded": True}, Cue.INTERRUPTION),
        ({"verdict": Verdict.WORDS, "over": Over.REPLY_START}, Cue.INTERRUPTION),
        (
            {"verdict": Verdict.WORDS, "over": Over.REPLY_START, "retractable": True},
            Cue.CONTINUATION,
        ),
        ({"verdict": Verdict.NOISE, "called": True}, Cue.CALL),
        ({"verdict": Verdict.WORDS, "finished": True}, Cue.FINISHED),
    ],
)
def test_what_a_sound_does_to_a_paused_reply(situation, cue):
    floor = Floor(longest_turn=30)
    floor.state = FloorState.YIELDING
    assert (
        floor.next_cue(Situation(over=Over.REPLY, playing=Over.REPLY)._replace(**situation)) is cue
    )


def test_the_manual_shows_this_table():
    assert diagram() in (Path(__file__).parents[2] / "docs/architecture.md").read_text()
