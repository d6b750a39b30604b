import pytest

from appliance.dialogue.protocol import ActionResult, Commit, Played, Restored, Turn


@pytest.mark.parametrize(
    "yes", ["Yes.", "yeah", "That's right, thanks", "Yes, go ahead and book it", "Correct"]
)
def test_a_clear_yes_commits_once(reception, whole, yes):
    assert reception.say(whole, yes) == "Your table is booked. See you then."
    reception.say(yes)
    assert len(reception.committed) == 1


@pytest.mark.parametrize(
    "reply",
    [
        *("yes, but", "yes but wait", "I guess", "I think so", "yeah, maybe", "uh-huh", "um, yes"),
        *("yes?", "yeah, no", "no, that's right", "not correct", "yes if there's parking"),
        *("yes, cancel it", "don't book it", "yesterday", "is that right?", "hold on", "thanks"),
        *("go on", "that's all"),
        # A yes to something less than the whole.
        *("The name's right", "the date is correct", "yes I'm still here", "yes I can hear you"),
        # A remark that bears on the read-back.
        *("yes oh no im at a wedding that night", "Yes, we'll have a pushchair with us."),
        *("That's right, my brother's coming too now.", "Fine, I'll ring back to confirm."),
        *("yes the last digit is off", "yes mum im nearly done", "Okay, I've left my wallet."),
        "Yes. Oh, Tuesday's my night shift.",
    ],
)
def test_anything_less_commits_nothing(reception, whole, reply):
    reception.say(whole, reply)
    assert not reception.committed


def test_a_yes_that_was_barely_recognised_commits_nothing(reception, whole):
    reception.say(whole)
    assert "clear yes" in reception.step(Turn("Yes.", reception.now, confidence=0.0))
    assert not reception.committed


def test_a_yes_before_the_read_back_was_played_commits_nothing(reception, whole):
    state, _ = reception.dialogue.step(reception.state, Turn(whole, reception.now))
    state, _ = reception.dialogue.step(state, Played(1, "Some other reply.", "", reception.now))
    _, effects = reception.dialogue.step(state, Turn("yes", reception.now))
    assert not any(isinstance(effect, Commit) for effect in effects)


@pytest.mark.parametrize("cut", ["interruption", "stop word", "answer", "fault"])
def test_a_cut_before_the_last_value_freezes_it_until_it_is_heard(reception, whole, cut):
    reception.say(whole, cut_at="2. Is", cut=cut)
    (record,) = reception.records
    assert (record.status, record.cut, record.reply_number) == ("frozen", cut, 1)
    assert not record.confirmation_heard and record.visitor_heard[-1].endswith("0 1 4—")
    assert reception.say("yeah").startswith("That's a table")
    assert not reception.committed
    reception.say("yeah")
    assert len(reception.committed) == 1


def test_a_yes_over_the_closing_question_counts(reception, whole):
    reception.say(whole, cut_at="correct?", cut="answer")
    reception.say("yeah")
    assert len(reception.committed) == 1


def test_go_on_thaws_it(reception, whole):
    text = reception.say(whole, cut_at="under", cut="stop word")
    reception.step(Played(1, text, "", reception.now))
    reception.say("yes")
    assert len(reception.committed) == 1


def test_a_frozen_draft_outlasts_a_question_and_is_asked_again(reception, whole):
    reception.say(whole, cut_at="under")
    assert reception.say("Where can I park?").endswith("Shall we go back to your booking?")
    assert reception.say("yes").startswith("That's a table for 4")
    assert not reception.committed


@pytest.mark.parametrize(
    ("outcome", "told"), [("failed", "didn't go through"), ("unknown", "can't tell whether")]
)
def test_the_visitor_is_told_the_truth_and_nothing_is_retried(reception, whole, outcome, told):
    reception.results = lambda request: ActionResult(request, outcome)
    assert told in reception.say(whole, "yes")
    reception.say("yes")
    assert len(reception.committed) == 1


def test_an_outcome_that_was_cut_off_is_still_told(reception, whole):
    reception.results = lambda request: ActionResult(request, "failed")
    reception.say(whole, "yes", cut_at="that didn't")
    assert reception.say("Where can I park?").startswith("Sorry, that didn't go through. There is")
    assert reception.say("Where can I park?").startswith("There is")


def test_a_slow_action_is_announced_once_and_cannot_be_taken_back(reception, whole):
    reception.results = lambda request: None
    assert reception.say(whole, "yes") == ""
    assert [reception.wait(2), reception.wait(3)] == ["One moment.", ""]
    assert "already been sent" in reception.say("no, cancel that")
    assert "booked" in reception.step(ActionResult(reception.of(Commit)[0], "done"))


@pytest.mark.parametrize(("seconds", "told"), [(20, True), (600, False)])
def test_after_a_crash_only_a_visitor_who_may_still_be_there_is_told(reception, seconds, told):
    reception.step(Restored(unknown_at=reception.now))
    assert ("can't tell" in reception.wait(seconds)) == told


def test_a_yes_after_some_other_reply_commits_nothing(reception, whole):
    reception.say(whole)
    reception.step(Played(99, "Would 5 PM do?", "", reception.now))
    assert reception.say("yes").startswith("That's a table") and not reception.committed


def test_a_lone_wait_freezes_in_silence_and_is_answered_only_after_a_commit(reception, whole):
    wait = Turn("Wait.", reception.now, hush=True)
    reception.say(whole)
    assert reception.step(wait) == ""
    assert reception.say("yes").startswith("That's a table") and not reception.committed
    reception.say("yes")
    assert reception.step(Turn("Stop.", reception.now, hush=True)) == ""
    assert "already been sent" in reception.step(wait)
