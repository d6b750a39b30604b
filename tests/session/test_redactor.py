from types import SimpleNamespace

from appliance.session.ports import Note
from appliance.session.redactor import Redactor


def test_a_secret_in_the_turn_that_ended_the_last_visit_stays_masked_in_a_repeat():
    talk = SimpleNamespace(
        dialogue=SimpleNamespace(
            secret_slots=[SimpleNamespace(type="digits")], given_secrets=lambda _: ["4821"]
        ),
        state=None,
        understands=lambda _: False,
        may_hold_secret=lambda _: False,
    )
    redactor = Redactor(talk)
    redactor.learn()
    redactor.mask(Note(0, "visit ended"))
    redactor.mask(Note(1, "turn", words="Say that again."))
    assert redactor.mask(Note(2, "saying", words="It ends in 4821.")).words == "It ends in #."
