"""The screen's view and its touches, on the real session and dialogue with scripted engines."""

import re
import tomllib
from contextlib import closing
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cache

import pytest

from appliance.actions import ActionRunner
from appliance.core import events
from appliance.dialogue.loading.opening import open_dialogue
from appliance.dialogue.protocol import ActionResult, Erased, Restored
from appliance.dialogue.skills.agenda import Agenda, Alarm
from appliance.dialogue.view import options_shown
from appliance.session.display import READING_SECONDS, Display
from appliance.session.touch_screen import TouchScreen
from appliance.settings import Settings
from appliance.starters import starter, starter_file
from appliance.turns.floor import FloorState
from tests.session.test_session import FULL, Bench, _scripted_verdicts  # noqa: F401

LOCKER = """
[[answer]]
ask = ["Is the floor wet?"]
say = "Take care, because the floor has just been washed and is very wet."
guarded = true

[[form]]
name = "locker"
ask = ["I'd like a locker"]
slot = [
  { name = "name", type = "name", question = "What name?" },
  { name = "size", choices = ["small", "large"], question = "Which size?" },
  { name = "code", type = "digits", min = 6, max = 6, secret = true, question = "What code?" },
]
"""
TABLE = """
[[form]]
name = "booking"
ask = ["I'd like to book a table"]
slot = [
  { name = "time", type = "time", min = "18:00", max = "20:00" },
  { name = "name", type = "name" },
  { name = "phone", type = "digits", min = 7, max = 15 },
]
"""
NAMED_ORDER = """
[menu]
items_file = "cafe-items.csv"
slot = [{ name = "name", type = "name" }]
done = "Thank you, {name}. Your order number is {order_number}."
"""


@cache
def agent(text):
    context = {"folder": starter_file("cafe").parent}
    settings = Settings.model_validate(tomllib.loads(text), context=context)
    return settings, open_dialogue(settings)


class Kiosk(Bench):
    def __init__(self, text=LOCKER, sound=True):
        self.display = None
        settings, dialogue = agent(text)
        super().__init__(dialogue=dialogue)
        self.session.reconfigure(settings)
        self.display, self.seen = Display(self.session), len(self.events)
        self.screen = TouchScreen(self.session, self.display)
        if not sound:
            self.session.audio_lost()

    def with_records(self, runner):
        conversation = self.session.conversation
        conversation.ports = replace(
            conversation.ports, carry_out=lambda effect: (runner.carry_out(effect), runner.settle())
        )

    @property
    def view(self):
        while self.seen < len(self.events):
            self.seen += 1
            self.display.observe(self.events[self.seen - 1])
        view = self.display.view()
        return view if self.seen == len(self.events) else self.view

    def wait(self, seconds, sound=""):
        for _ in range(round(seconds * 10)):
            if self.session.has_sound:
                self.run(0.1, sound)
            else:
                self.now += 0.1
                self.session.advance()
            self.screen.advance()
            assert self.view

    def touch(self, kind, wait=True, **fields):
        taken = self.screen.take({"touch": kind, "shown": self.view["shown"], **fields})
        self.wait(0.1)
        while wait and (self.view["replying"] or self.session.idle_tasks.events):
            self.wait(0.1)
        return taken

    def type(self, text, **more):
        return self.touch("words", text=text, **more)

    def choose(self, label, **more):
        return self.touch("choice", choice=self.labels.index(label), **more)

    def order(self, item, quantity=1, **more):
        return self.touch("line", item=item, quantity=quantity, **more)

    def fill(self):
        self.type("I'd like a locker")
        self.type("Siobhán O'Neill", slot="name")
        self.choose("large")
        self.type("481 516", slot="code")

    @property
    def labels(self):
        return [choice["label"] for choice in self.view["choices"]]

    @property
    def lines(self):
        return [(line["quantity"], line["name"]) for line in self.view["draft"]["lines"]]

    @property
    def commits(self):
        return [event for event in self.emitted(events.ToolChanged) if event.state == "running"]


@pytest.fixture
def cafe():
    return Kiosk(starter("cafe"), sound=False)


@pytest.mark.parametrize("how", ["aloud", "muted", "text only", "no sound card"])
def test_a_whole_visit_is_made_by_touch(how):
    kiosk = Kiosk(sound=how != "no sound card")
    kiosk.session.mute(how == "muted")
    kiosk.touch("text only", on=how == "text only")
    kiosk.fill()
    values = [field["value"] for field in kiosk.view["draft"]["fields"]]
    assert values == ["Siobhán O'Neill", "large", "•••• 16"] and not kiosk.commits
    kiosk.choose("Yes")
    assert [commit.confirmed for commit in kiosk.commits] == [True]
    sounded = any(value > FULL for time, value in kiosk.played if time > 4)
    assert sounded == (how in ("aloud", "muted"))
    assert "481" not in str(kiosk.events) and not kiosk.emitted(events.Fault)


def test_words_appear_as_they_are_played_and_a_cut_reply_loses_the_rest():
    kiosk = Kiosk()
    kiosk.type("Is the floor wet?", wait=False)
    kiosk.wait(0.8)
    assert kiosk.view["state"] == "speaking" and kiosk.view["reply"].startswith("Take care")
    assert not kiosk.type("I'd like a locker", wait=False)  # a voice could not cut it either
    assert kiosk.touch("stop")
    assert kiosk.view["reply"].endswith("—") and "wet" not in kiosk.view["reply"]
    assert kiosk.emitted(events.ReplyEnded)[-1].cut == "stop word"
    kiosk.choose("Go on")
    assert kiosk.view["reply"] == agent(LOCKER)[0].answers[0].say


def test_a_voice_is_shown_while_it_speaks_and_a_bystander_never():
    kiosk = Kiosk()
    kiosk.wait(1.5, "far talk")
    assert kiosk.view["heard"] == ""
    kiosk.wait(2)
    kiosk.wait(1.5, "What time is it?")
    assert (kiosk.view["state"], kiosk.view["heard"]) == ("hearing", "What time is it?")


def test_a_yes_over_a_read_back_commits_nothing():
    kiosk = Kiosk()
    kiosk.fill()
    kiosk.type("Ada Lovelace", slot="name", wait=False)
    kiosk.wait(0.6)
    assert kiosk.labels == []
    kiosk.type("yes")
    assert not kiosk.commits and "Ada Lovelace" in kiosk.view["reply"]


def test_a_yes_commits_only_what_its_page_showed(cafe):
    cafe.order("latte")
    stale = cafe.view["shown"]
    cafe.order("brownie")
    assert not cafe.choose("Yes", shown=stale)
    assert cafe.type("yes", shown=stale) and not cafe.commits
    yes = {"touch": "choice", "choice": cafe.labels.index("Yes"), "shown": cafe.view["shown"]}
    assert [cafe.screen.take(yes), cafe.screen.take(yes)] == [True, False]
    assert len(cafe.commits) == 1


def test_a_stale_yes_over_the_closing_question_commits_nothing():
    kiosk = Kiosk()
    kiosk.fill()
    stale = kiosk.view["shown"]
    kiosk.type("Ada", slot="name", wait=False)
    while not kiosk.view["reply"].endswith("Is that"):
        kiosk.wait(0.1)
    assert kiosk.type("yes", shown=stale) and not kiosk.commits


def test_lines_are_added_changed_and_taken_off(cafe):
    cafe.order("latte", 2, add=["large", "oat milk"], drop=["medium", "whole milk"])
    cafe.order("croissant")
    assert cafe.lines == [(2, "large latte with oat milk"), (1, "croissant")]
    assert cafe.view["draft"]["total"] == "$14.00"
    latte, croissant = (line["id"] for line in cafe.view["draft"]["lines"])
    cafe.order("latte", 1, line=latte, add=["small"], drop=["large"])
    cafe.order("croissant", 0, line=croissant)
    assert cafe.lines == [(1, "small latte with oat milk")]
    assert not cafe.order("croissant", 2, line=croissant)
    cafe.order("latte", 999)
    assert "at most" in cafe.view["reply"] and len(cafe.lines) == 1


def test_an_ingredient_is_left_out_and_put_back(cafe):
    sheet = options_shown(cafe.display.step, "ham sandwich")
    assert sheet["removable"] == ["tomato", "onions", "mustard"]
    assert sheet["allergens"] == "The menu lists gluten, milk and mustard for the ham sandwich."
    assert "can't be sure" in options_shown(cafe.display.step, "soup")["allergens"]
    cafe.order("ham sandwich", add=["mustard"])
    cafe.order("ham sandwich", line=1, drop=["mustard"], leaveOut=["mustard"])
    assert cafe.lines == [(1, "ham sandwich with no mustard")]
    cafe.order("ham sandwich", line=1, leaveIn=["mustard"])
    assert cafe.lines == [(1, "ham sandwich")]


def test_the_order_number_is_shown_until_the_next_order_begins(cafe):
    cafe.order("latte")
    assert cafe.view["number"] == ""
    cafe.choose("Yes")
    assert cafe.view["number"] == "" and cafe.commits  # it is not stored yet
    cafe.session.tell(ActionResult(cafe.display.step.visit.waiting.request, "done"))
    cafe.wait(1)
    assert cafe.view["number"] == "1"
    cafe.order("brownie")
    assert cafe.view["number"] == ""


@pytest.mark.parametrize(
    "statement",
    [
        "Hi I am deaf.",
        "im deaf",
        "I am deaf and blind,",
        "I'm pregnant,",
        "I use a wheelchair,",
        "I'm in a wheelchair,",
        "I'm a wheelchair user.",
        "my son is autistic,",
        "I have a hearing aid,",
        "I have Parkinson's.",
        "I can't speak,",
    ],
)
def test_what_visitors_say_of_themselves_is_never_refused(cafe, statement):
    cafe.type(f"{statement} can I get a latte with gravy")
    assert cafe.view["reply"].startswith("Sorry, I can't take gravy. One latte.")
    cafe.type(statement)
    assert cafe.lines == [(1, "latte")] and not cafe.commits
    desk = Kiosk(TABLE, sound=False)
    desk.type(f"{statement} I'd like to book a table at 7 pm")
    for reply in cafe.view["reply"], desk.view["reply"]:
        assert not re.search("can't take (?!gravy)|don't have", reply)


@pytest.mark.parametrize(
    "wish", ["mine is a pizza", "my friend is having pizza", "can I have pizza"]
)
def test_a_wish_is_not_taken_for_a_statement_about_oneself(cafe, wish):
    cafe.type(f"a latte and {wish}")
    assert "pizza" in cafe.view["reply"]


def booked(name="Shivon Oneil"):
    desk = Kiosk(TABLE, sound=False)
    desk.type("I'd like to book a table")
    assert desk.labels == ["6 PM", "6:30 PM", "7 PM", "7:30 PM", "8 PM"]
    desk.choose("7:30 PM")
    desk.type(name, slot="name")
    desk.type("07700 900123", slot="phone")
    return desk


def test_a_time_is_touched_and_digits_are_shown_as_they_are_written():
    reply = booked().view["reply"]
    assert "7:30 PM" in reply and "07700900123" in reply


@pytest.mark.parametrize(("answer", "name"), [("Yes", "Siobhán O'Neill-mcKay"), ("No", "Shivon")])
def test_a_name_that_is_typed_after_a_pause_is_asked_about_and_not_refused(answer, name):
    desk = booked("Shivon")
    desk.wait(READING_SECONDS + 1)
    desk.type("Siobhán O'Neill-mcKay")
    desk.type("Shivon")
    assert "can't take" not in desk.view["reply"] and "O'Neill-mcKay" in desk.view["reply"]
    desk.type(answer)
    assert desk.display.step.draft.values["name"] == name and not desk.commits


def test_a_question_about_a_line_has_buttons(cafe):
    cafe.type("two muffins")
    cafe.choose("chocolate muffin")
    cafe.type("and some bagels")
    cafe.choose("3")
    assert cafe.lines == [(2, "chocolate muffin"), (3, "bagel")]


@pytest.mark.parametrize(
    "touch",
    [
        {},
        {"touch": "choice", "choice": -1},
        {"touch": "words", "text": " \x00 "},
        {"touch": "words", "text": "Ada", "slot": ["name"]},
        {"touch": "line", "item": "caviar", "quantity": 1},
        {"touch": "line", "item": "latte", "quantity": -1},
        {"touch": "line", "item": "latte", "quantity": 1, "add": ["gravy"]},
        {"touch": "line", "item": "latte", "quantity": 1, "line": {}},
    ],
)
def test_a_touch_that_no_page_would_send_is_refused(cafe, touch):
    assert not cafe.screen.take({**touch, "shown": cafe.view["shown"]})
    assert not cafe.emitted(events.TurnEnded)


def test_a_reader_keeps_their_draft_through_a_silence():
    kiosk = Kiosk(sound=False)
    kiosk.fill()
    for _ in range(6):
        kiosk.wait(READING_SECONDS - 2)
        kiosk.touch("here")
    kiosk.wait(READING_SECONDS - 2)
    kiosk.choose("Yes")
    assert len(kiosk.commits) == 1


def test_a_voice_after_a_silence_is_still_a_stranger():
    kiosk = Kiosk()
    kiosk.fill()
    kiosk.wait(6)
    assert "Siobhán" in str(kiosk.view)
    kiosk.wait(1, "What time is it?")
    kiosk.wait(6)
    assert "Siobhán" not in str(kiosk.view)


def test_details_are_hidden_and_then_cleared_when_the_visitor_has_gone():
    kiosk = Kiosk(sound=False)
    kiosk.fill()
    kiosk.wait(READING_SECONDS + 1)
    kiosk.touch("here")
    assert kiosk.view["draft"]["withheld"] and "Siobh" not in str(kiosk.view)
    for text, slot in ("yes", None), ("Mallory", "name"):
        kiosk.type(text, slot=slot)
        assert "Siobh" not in str(kiosk.view) and not kiosk.commits
    kiosk.wait(30)
    assert kiosk.view["ending"]
    kiosk.wait(17)
    assert [kiosk.view[key] for key in ("draft", "heard", "reply")] == [None, "", ""]
    assert kiosk.session.floor.state is FloorState.STARTING  # timers wait for a loudspeaker


@pytest.mark.parametrize(("sound", "seconds"), [(True, 5.2), (False, 9)])
def test_details_go_once_the_form_is_sent_and_only_an_orders_number_stays(sound, seconds):
    kiosk = Kiosk(NAMED_ORDER, sound)
    kiosk.order("brownie")
    kiosk.type("Siobhán", slot="name")
    while not kiosk.commits:
        kiosk.choose("Yes")
    kiosk.session.tell(ActionResult(kiosk.display.step.visit.waiting.request, "done"))
    kiosk.wait(0.2)
    while kiosk.view["replying"]:
        kiosk.wait(0.1)
    assert "Siobhán" in str(kiosk.view)
    kiosk.wait(seconds)
    kiosk.touch("here")
    assert "Siobh" not in str(kiosk.view) and kiosk.view["number"] == "1"
    kiosk.type("say that again")
    assert "Siobh" not in str(kiosk.view)


def test_an_appointment_is_booked_and_moved_by_touch():
    kiosk = Kiosk(starter("clinic"), sound=False)
    runner = ActionRunner(agent(starter("clinic"))[0], kiosk.session.tell, rehearse=False)
    kiosk.with_records(runner)

    def identify():
        kiosk.type("Ada Okafor", slot="name")
        kiosk.type("07700 900123", slot="phone")

    with closing(runner):
        for label in "I'd like to book an appointment", "Thursday the 3rd of January", "9 AM":
            kiosk.choose(label)
        identify()
        kiosk.choose("Yes")
        kiosk.touch("leave")
        kiosk.type("move my appointment")
        identify()
        assert "Thursday the 3rd of January at 9 AM" in kiosk.view["reply"]
        for label in "Friday the 4th of January", "10 AM", "Yes":
            kiosk.choose(label)
    assert kiosk.view["reply"] == "It's moved to Friday the 4th of January at 10 AM."


def test_a_timer_rings_aloud_in_spite_of_text_only_and_a_touch_stops_it():
    kiosk = Kiosk(starter("desk"))
    ports, start = kiosk.session.conversation.ports, datetime(2030, 1, 1)
    object.__setattr__(ports, "calendar", lambda: start + timedelta(seconds=kiosk.now))
    kiosk.touch("text only", on=True)
    kiosk.type("set a timer for 2 seconds")
    while not kiosk.labels:
        kiosk.wait(0.5)
        assert kiosk.now < 30
    assert any(value > FULL for time, value in kiosk.played if time > 4)
    kiosk.choose("Stop")
    assert not kiosk.session.conversation.is_ringing


def test_start_again_ends_the_visit(cafe):
    cafe.order("latte")
    cafe.touch("leave")
    assert [cafe.view[key] for key in ("draft", "reply", "visiting")] == [None, "", False]
    assert cafe.emitted(events.ToolChanged)[-1].state == "abandoned"


def test_talk_is_a_tap_of_the_button():
    kiosk = Kiosk(LOCKER + '[listening]\nmode = "button"')
    assert kiosk.view["state"] == "asleep"
    kiosk.touch("talk")
    kiosk.wait(1, "What time is it?")
    kiosk.wait(2)
    assert [turn.words for turn in kiosk.emitted(events.TurnEnded)] == ["What time is it?"]


def test_a_turn_before_there_is_sound_builds_on_what_is_stored():
    kiosk = Kiosk("[agent]\nchat = false\n[skills]\nreminders = true", sound=False)

    def reminders():
        return {alarm.words for alarm in kiosk.session.conversation.state.agenda.alarms}

    kiosk.session.tell(Restored(agenda=Agenda((Alarm("reminders", "feed the cat"),))))
    kiosk.type("remind me at 5 pm to ring Jo")
    kiosk.wait(1)
    assert reminders() == {"feed the cat", "ring Jo"}
    kiosk.session.tell(Erased(("reminders",)))
    kiosk.type("remind me at 6 pm to eat")
    kiosk.wait(1)
    assert reminders() == {"eat"}
