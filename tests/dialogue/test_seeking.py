import pytest

TO_THE_NAME = ("A table for four on Tuesday at seven",)
TO_THE_PHONE = (*TO_THE_NAME, "Ada Byron")
TO_THE_END = (*TO_THE_PHONE, "555 0142")


@pytest.mark.parametrize(
    ("before", "text", "kind"),
    [
        (TO_THE_PHONE, "One by two to seven.", "digits"),
        (TO_THE_END, "No, it's 555 0143.", "digits"),
        (TO_THE_NAME, "And I see each video", "name"),
        (TO_THE_END, "No, B-I-R-O-N.", "name"),
        (TO_THE_END, "Yes.", None),
        (TO_THE_END, "Make it 7:30.", None),
        (TO_THE_PHONE, "Say that again.", None),
        (TO_THE_NAME, "Call an ambulance!", None),
        ((), "Where can I park?", None),
    ],
)
def test_only_turns_that_may_hold_digits_or_a_name_are_heard_again(reception, before, text, kind):
    for said in before:
        reception.say(said)
    sought = reception.dialogue.seeks(reception.state, text, every_turn=False)
    assert (sought and sought.kind) == kind


def test_with_every_turn_a_call_for_help_still_does_not_wait(reception):
    seeks, state = reception.dialogue.seeks, reception.state
    assert seeks(state, "Where can I park?", every_turn=True).kind == "words"
    assert seeks(state, "Call an ambulance!", every_turn=True) is None
