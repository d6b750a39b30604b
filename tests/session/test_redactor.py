from types import SimpleNamespace

import pytest

from appliance.core import events
from appliance.session.redactor import Redactor
from scripts.material.made_events import made


class Whispered(events.Event, kind="whispered"):
    """An event of which the redactor knows nothing."""

    guess: events.Heard = ""
    opening: events.Spoken = ""
    rest: events.Spoken = ""
    room: events.Safe[str] = ""


def redactor_knowing(secret, slot_type="digits"):
    talk = SimpleNamespace(
        dialogue=SimpleNamespace(
            secret_slots=[SimpleNamespace(type=slot_type)], given_secrets=lambda _: [secret]
        ),
        state=None,
        understands=lambda _: False,
        may_hold_secret=lambda _: False,
    )
    redactor = Redactor(talk)
    redactor.learn()
    return redactor


def test_a_secret_in_the_turn_that_ended_the_last_visit_stays_masked_in_a_repeat():
    redactor = redactor_knowing("4821")
    redactor.mask(events.VisitClosed())
    redactor.mask(made(events.TurnEnded, words="Say that again."))
    assert redactor.mask(made(events.ReplyStarted, words="It is 4821.")).words == "It is #."


@pytest.mark.parametrize(
    ("given", "masked"),
    [
        ({"guess": "it is 4821"}, {"guess": "[secret]"}),
        ({"guess": "it begins with 48"}, {"guess": "it begins with #"}),
        (
            {"opening": "It is 4 8", "rest": "2 1. Right?"},
            {"opening": "It is # #", "rest": "# #. Right?"},
        ),
        ({"guess": "4821", "rest": "So 4821."}, {"guess": "[secret]", "rest": "So #."}),
    ],
)
def test_a_new_event_is_masked_by_what_its_fields_declare(given, masked):
    event = redactor_knowing("4821").mask(Whispered(room="4821", **given))
    assert event == Whispered(room="4821", secret=True, **masked)


def test_a_new_event_loses_the_words_that_may_be_half_of_a_password():
    assert redactor_knowing("bluebird", "text").mask(Whispered("it is blue")) == Whispered()


def test_a_new_event_with_nothing_to_hide_passes_unchanged():
    event = Whispered("good morning", "It is 9 o'clock.")
    assert redactor_knowing("4821").mask(event) == event
