"""Finding, moving, cancelling, checking in, and signing in and out."""

import json
import sys
from contextlib import closing
from datetime import timedelta

import pytest

from appliance.actions.records import Records
from appliance.dialogue.protocol import Persist, Turn
from appliance.starters import starter

JOHN = ("John Smith", "555 0100")
FIND, MOVE, CANCEL = "When is my appointment?", "Move my appointment", "Cancel my appointment"
SALON = """
[hours]
open = "Tue-Sat 9am-5pm"
holidays = "GB-SCT"

[[form]]
name = "appointment"
does = "book"
ask = ["Book an appointment"]
find_by = ["name", "phone"]
booking = { resource = "stylist" }
slot = [
    { name = "stylist", choices = ["Kelly", "Marco"], required = false },
    { name = "day", type = "date" },
    { name = "time", type = "time" },
    { name = "name", type = "name" },
    { name = "phone", type = "digits", min = 7 },
]

[[form]]
name = "cancellation"
does = "cancel"
ask = ["Cancel my appointment"]
"""


@pytest.mark.parametrize(
    ("said", "form"),
    [
        ("I need to cancel my appointment", "cancellation"),
        ("I no longer need my appointment", "cancellation"),
        ("I don't want to cancel, I want to reschedule", "move"),
        ("can you put my blood test back a week", "move"),
        ("do I have anything booked?", "enquiry"),
        ("I'm here to see Dr Patel", "check-in"),
        ("Ada Byron, half past ten", "check-in"),
        ("I'd like to see a doctor", "appointment"),
        ("I'm down to see the doctor at half ten", "check-in"),
        ("I'm booked in for Thursday but I need a different day", "move"),
        ("when does the pharmacy close?", None),
        ("is there a fee if I cancel?", None),
        ("I need to change my address", None),
        ("do I need an appointment?", None),
    ],
)
def test_each_request_reaches_its_form(clinic, said, form):
    clinic.visit(said)
    assert [draft.form for draft in clinic.state.visit.drafts] == [form] * bool(form)


@pytest.mark.parametrize(
    "facts",
    [JOHN, ("Jon Smith", "555 0100"), ("Smith", "555 0100"), ("John Smith", "020 555 0100")],
)
def test_the_owner_finds_it(clinic, facts):
    assert "Tuesday the 5th of March at 9 AM" in clinic.visit(FIND, *facts)


def test_a_miss_is_the_same_whether_or_not_one_fact_fits(clinic, open_desk):
    for facts in ("John Smith", "555 0101"), ("Joan Smith", "555 0100"):
        assert clinic.visit(FIND, *facts) == open_desk("clinic").visit(FIND, *facts)


def test_a_misheard_fact_is_read_out_and_can_be_mended(clinic):
    assert "5 5 5, 0 1 0 9. Did I hear" in clinic.visit(FIND, "John Smith", "555 0109")
    assert "9 AM" in clinic.say("no, 555 0100")
    clinic.visit(FIND, "John Swift", "555 0100")
    assert "9 AM" in clinic.say("the name is wrong", "J O H N, S M I T H")


def test_namesakes_and_a_family_with_one_number_are_kept_apart(clinic):
    clinic.visit("Book me in on Friday at 10, I'm John Smith, 555 0200", "yes")
    clinic.visit("Book me in on Thursday at 10, I'm Mary Smith, 555 0100", "yes")
    assert "Friday" not in (said := clinic.visit(FIND, *JOHN)) and "Thursday" not in said
    assert "can't find" in clinic.visit(FIND, "Smith", "555 0100")


def test_a_guesser_gets_few_tries_even_over_several_visits(clinic):
    for first in 1, 4:
        clinic.visit(FIND, "John Smith", *(f"555 010{n}" for n in range(first, first + 3)))
        assert not clinic.state.visit.drafts
    assert "can't look that up" in clinic.visit(FIND, "Jon Smyth", "555 0100")
    assert "can't look that up" in clinic.visit(FIND, "John", "555 0100")
    assert "Smith" not in repr(clinic.state.misses)
    clinic.now += timedelta(hours=2)
    assert "9 AM" in clinic.visit(FIND, *JOHN)


def test_a_restart_buys_a_guesser_no_more_tries(clinic, tmp_path):
    for first in 1, 4:
        clinic.visit(FIND, "John Smith", *(f"555 010{n}" for n in range(first, first + 3)))
    with closing(Records(tmp_path / "kept.sqlite")) as records:
        records.keep(clinic.of(Persist)[-1])
    clinic.state = clinic.dialogue.start()
    with closing(Records(tmp_path / "kept.sqlite")) as records:
        clinic.step(records.recover())
    assert "can't look that up" in clinic.visit(FIND, *JOHN)


@pytest.mark.parametrize("said", ["cancel it", "what was that?", "when is my appointment?", "yes"])
@pytest.mark.parametrize("errand", [FIND, "Cancel my appointment", "Move my appointment"])
@pytest.mark.parametrize("silence", [0, 6])
def test_the_next_visitor_gets_nothing_of_it(clinic, errand, said, silence):
    clinic.visit(errand, *JOHN)
    clinic.wait(silence)
    reply = clinic.step(Turn(said, clinic.now, other_voice=not silence))
    assert len(clinic.committed) == 1 and "Tuesday" not in reply and "Smith" not in reply


def test_a_cancellation_whose_read_back_was_cut_is_not_made(clinic):
    clinic.visit("Cancel my appointment", "John Smith")
    clinic.say("555 0100", cut_at="Tuesday")
    assert clinic.say("yes").endswith("Shall I cancel it?")
    assert clinic.say("yes, cancel it") == "It's cancelled."
    assert clinic.visit("Can I see Dr Patel on Tuesday at 9?").endswith("name?")


def test_a_move_frees_the_old_time_and_takes_the_new(clinic):
    clinic.visit("Can you push my appointment back half an hour?", *JOHN, "yes", "yes")
    assert clinic.visit(FIND, *JOHN).count(" at ") == 1
    assert "isn't available" in clinic.visit("Can I see Dr Patel on Tuesday at 9:30?")
    assert clinic.visit("Can I see Dr Patel on Tuesday at 9?").endswith("name?")


def test_a_move_that_comes_too_late_keeps_the_old_time(clinic):
    clinic.visit("Move my Tuesday appointment to Friday at 10", *JOHN)
    clinic.rival.say("Can I see Dr Patel on Friday at 10, I'm Bo Hill, 555 0177", "yes")
    assert "10 AM isn't available" in clinic.say("yes")
    assert "Tuesday the 5th" in clinic.visit(FIND, *JOHN)


def test_of_two_it_asks_which_unless_it_was_told(clinic):
    clinic.visit("Book a blood test on Friday at 10, I'm John Smith, 555 0100", "yes")
    assert clinic.visit("Cancel my appointment", *JOHN).startswith("Which one")
    assert "Friday" in clinic.say("the blood test")
    assert clinic.say("no") == "Okay, I've left things as they were."
    assert clinic.visit("Cancel my Tuesday appointment", *JOHN).endswith("Shall I cancel it?")


def test_second_thoughts_need_no_facts_again(clinic):
    assert "to Tuesday the 5th of March at 11 AM" in clinic.say("oh, make it eleven instead")
    assert clinic.say("no, cancel it altogether").endswith("Shall I cancel it?")


def test_checking_in_is_for_the_day_and_once(clinic):
    assert "can't check you in" in clinic.visit("Check in", *JOHN)
    clinic.now += timedelta(hours=22.75)
    assert clinic.visit("Check in", *JOHN, "yes").startswith("You're checked in")
    assert "already checked in" in clinic.visit("Check in", *JOHN)


def test_signing_in_and_out(open_desk):
    office = open_desk("office")
    assert "dial 201" in office.visit("I'm Ada Byron, here to see Priya Sharma", "yes")
    assert "can't find" in office.visit("Sign me out", "Bo Hill", "Priya")
    assert "signed out" in office.visit("I'm off now, Ada Byron", "Priya", "yes")
    assert "can't find" in office.visit("Sign me out", "Ada Byron", "Priya")


@pytest.mark.parametrize(("status", "told"), [(0, "signed in"), (1, "couldn't pass it on")])
def test_a_sign_in_tells_the_host_and_stands_if_it_cannot(open_desk, tmp_path, status, told):
    agent = starter("office").replace('does = "sign in"', 'does = "sign in"\naction = "tell"')
    action = f'[action.tell]\ncommand = ["sh", "-c", "cat >{tmp_path}/sent; exit {status}"]\n'
    office = open_desk(agent, action + 'body = { to = "{host_email}" }', rehearse=False)
    assert told in office.visit("I'm Ada Byron, here to see Tom Becker", "yes")
    assert json.loads((tmp_path / "sent").read_text()) == {"to": "tom.becker@example.com"}
    assert "Signing out" in office.visit("Sign me out", "Ada Byron", "Tom")


SYSTEM = """
import json, sys
step, given = sys.argv[1], json.load(sys.stdin)
print(step, json.dumps(given), file=open(sys.argv[2], "a"))
own = {"id": "A7", "start": "2030-03-06T11:00", "clinician": "Dr Anita Patel", "kind": "blood test"}
free = [{"start": f"2030-03-07T{h}:10", "clinician": "Dr Anita Patel"} for h in (14, 15)]
print(json.dumps({
    "free": {"free": free},
    "find": {"bookings": [own] * (given.get("phone") == "5550100")},
}.get(step, {"ok": given.get("time") != "14:10"})))
"""


def test_a_system_of_the_operators_own_gets_every_step(open_desk, tmp_path):
    (script := tmp_path / "system.py").write_text(SYSTEM)
    agent = starter("clinic").replace("minutes = 15", 'free = "free"\nfind = "find"')
    actions = ""
    for step in "free", "find", "book", "move", "cancel", "check in":
        effect = "read-only" if step in ("free", "find") else "binding"
        command = json.dumps([sys.executable, "-S", str(script), step, str(tmp_path / "log")])
        actions += f'[action."{step}"]\ncommand = {command}\neffect = "{effect}"\n'
        if effect == "binding":
            agent = agent.replace(f'does = "{step}"', f'does = "{step}"\naction = "{step}"')
    desk = open_desk(agent, actions, rehearse=False)
    assert "7th of March at 2:10 PM" in desk.visit("Book the earliest appointment")
    assert "3:10 PM. Would that do?" in desk.say("yes", *JOHN, "yes")
    assert desk.say("yes", "yes").startswith("You're booked")
    assert "can't find" in desk.visit(FIND, "John Smith", "555 0101")
    assert desk.visit("Move my appointment to Thursday at 3:10", *JOHN, "yes").startswith("It's")
    assert desk.visit("Cancel my appointment", *JOHN, "yes") == "It's cancelled."
    sent = dict(line.split(" ", 1) for line in (tmp_path / "log").read_text().splitlines())
    move, cancel = json.loads(sent["move"]), json.loads(sent["cancel"])
    assert (move["booking_id"], move["time"], cancel["booking_id"]) == ("A7", "15:10", "A7")
    assert "Smith" not in sent["free"]


@pytest.mark.parametrize(
    ("turns", "told"),
    [
        (
            ("Could you push my appointment back a week?", *JOHN),
            "to Tuesday the 12th of March at 9",
        ),
        (("Postpone my appointment by two weeks", *JOHN), "to Tuesday the 19th of March at 9"),
        ((MOVE, *JOHN, "two days later"), "to Thursday the 7th of March at 9"),
        ((MOVE, *JOHN, "the week after"), "to Tuesday the 12th of March at 9"),
        ((MOVE, *JOHN, "Tuesday at 9"), "what you have already"),
        ((MOVE, *JOHN, FIND), "booked for Tuesday the 5th of March at 9 AM"),
        ((FIND, *JOHN, "actually can you make that 11?"), "to Tuesday the 5th of March at 11"),
        (("Change my appointment to a health check", *JOHN), "move the health check"),
        (("Just checking I'm still down for Tuesday", *JOHN), "is booked for Tuesday"),
        (("My boy's had an earache for two days, can someone see him?",), "Which day"),
        (("Book me in on Friday", "Actually never mind, I'll check my diary first"), "cancelled"),
        (("Book Dr Okafor next Monday at 11", "anyone is fine", *JOHN), "11th of March at 11 AM"),
        (("Book a health check on Friday at 5:45",), "enough time before we close"),
        (("Do you do flu jabs?",), "Yes, I can book that"),
        (("When do you open on Friday?", "And do you shut for lunch?"), "On Friday the 8th"),
    ],
)
def test_a_visit_ends_in_the_right_reply(clinic, turns, told):
    assert told in clinic.visit(*turns)


def test_a_time_that_is_taken_is_not_announced_as_a_change(clinic):
    clinic.visit("Book Dr Patel on Tuesday at 10, I'm Bo Hill, 555 0177")
    assert clinic.say("no, make it nine").startswith("Sorry, 9 AM isn't available")


def test_the_lobby_finds_names_among_other_words_and_refuses_one_once(open_desk):
    office = open_desk("office")
    told = office.visit("Can you let Tom Becker know that Ada Byron is downstairs?")
    assert told.startswith("Signing in Ada Byron, to see Tom Becker")
    assert office.visit("That's me done for the day, Ada Byron") == "Who is your visit with?"
    assert "can't find" in office.visit("I'm here to see Mr Fitzwilliam")
    assert "can't find" not in office.say("Where are the toilets?")


def test_a_salon_with_the_usual_wording(open_desk):
    salon = open_desk(SALON)
    assert salon.visit("Is Kelly in on Friday?") == "Kelly is here on Friday the 8th of March."
    assert "Saint Andrew's Day" in salon.visit("Are you open on St Andrew's Day?")
    salon.visit("Book me in on Friday at 10", *JOHN, "yes")
    assert "can't go on without" in salon.visit(CANCEL, "John Smith", "I don't know my number")
    assert salon.visit(CANCEL, *JOHN).endswith("with Kelly. Shall I cancel that booking?")
    assert salon.say("yes") == "Your booking is cancelled."
