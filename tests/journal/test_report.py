import shlex
import statistics
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from appliance.audio.messages import NetworkQuality
from appliance.cli.report.advice import FEWEST, RULES
from appliance.core.paths import data_folder
from appliance.journal.counting import VisitCounter
from appliance.journal.entries import Entry
from appliance.journal.settings_snapshot import in_force
from appliance.journal.tally import Tally
from appliance.settings import Settings
from scripts.material.planted import ANSWERS, PLANTED, visit
from scripts.material.typed_visits import AGENT

PARK = "Where can I park?"
NO_BACKCHANNELS = "[interruption]\nbackchannels = []"


def advised(appliance):
    return [advice["key"] for advice in appliance("report", "--json")["advice"]]


def agree_over_replies(desk, times):
    for _ in range(times):
        desk.say(PARK, cut_after=6)
        desk.visit("Okay.")


def test_each_rate_counts_what_its_definition_says(desk, appliance):
    desk.say(PARK, cut_after=6)
    desk.say("Okay.")  # false
    desk.now += 20
    desk.say(PARK, cut_after=6)
    desk.say("Is there a car park?", cut_after=6)
    desk.visit("Do you sell stamps?", "do you sell stamps")  # a repeat
    desk.say("Book a table", "four", "inside", "No, five people", "No, six people")
    desk.visit("No, outside", "No, I meant the blue thing", "yes", "yes")
    found = appliance("report", "--json")
    rates = {
        name: (r["count"], r["of"]) for name, r in found.items() if name.endswith(("te", "ss"))
    }
    assert rates == {
        "false_interruption_rate": (1, 3),
        "rollback_correctness": (3, 3),
        "correction_success_rate": (2, 4),
        "repeat_interruption_rate": (1, 3),
    }
    assert found["counts"]["overlaps"] == {"cut": {"words": 3}}
    assert found["unanswered"]["questions"][0] == {"words": "do you sell stamps", "count": 2}
    assert "to silence (estimate): 250 ms (median of 3)" in appliance("report")


def test_a_call_shows_its_network_beside_each_overlap(desk, appliance):
    desk.say(PARK, cut_after=6)
    desk.visit("Book a table")
    assert "browser" not in appliance("report") + appliance("logs", "last")
    network, observe = NetworkQuality(2.5, 27, 18, 140, 85)._asdict(), desk.observe
    desk.observe = lambda e: observe(replace(e, **network) if e.kind == "overlap" else e)
    desk.say(PARK, cut_after=6)
    desk.visit("Book a table")
    assert "27 ms of jitter, 2.5 % loss" in appliance("logs", "last")
    assert "jitter, ms 27 27 1 loss, % 2.5 2.5 1 buffer delay here, ms 18" in appliance("report")
    assert appliance("report", "--json")["network"]["far_buffer_ms"]["median"] == 140


def test_a_history_that_runs_past_the_loudspeaker_is_a_wrong_rollback(desk, appliance):
    desk.say(PARK, cut_after=3)
    heard, unheard = desk._playing
    desk._playing = (heard + unheard[:4], unheard[4:])
    desk.visit("Book a table")
    assert appliance("report", "--json")["rollback_correctness"]["rate"] == 0


def test_advice_needs_evidence_works_as_typed_and_ends_once_taken(open_desk, appliance, tmp_path):
    desk = open_desk(NO_BACKCHANNELS)
    agree_over_replies(desk, 3)
    assert not advised(appliance)
    desk.change(f"{NO_BACKCHANNELS}\n[voice]\nrate = 1.1")
    agree_over_replies(desk, 1)
    (config := tmp_path / "my agent.toml").write_text(f"{AGENT}\n{NO_BACKCHANNELS}")
    (advice,) = appliance("report", "--json", "--config", config)["advice"]
    appliance(*shlex.split(advice["command"])[1:])
    assert 'backchannels = ["okay"]' in config.read_text()
    desk.change('[interruption]\nbackchannels = ["okay"]')
    desk.flush()
    assert not advised(appliance)
    desk.say(PARK, cut_after=6)
    desk.visit("Book a table")
    compared = appliance("report", "--compare")
    assert "interruption.backchannels edited" in compared
    assert "False interruption rate 100 % (1 of 1) 0 % (0 of 1)" in compared


def test_odd_settings_that_did_no_harm_are_not_named(open_desk, appliance):
    desk = open_desk(f"{NO_BACKCHANNELS}\npause_after_ms = 3000\nvad_threshold = 0.95")
    for _ in range(8):
        desk.visit(PARK)
    assert not advised(appliance)


@pytest.mark.parametrize(
    ("key", "bad", "counts", "groups"),
    [
        ("interruption.min_speech_ms", 500, {}, {"to silence": 720, "to duck": 600}),
        ("audio.latency_ms", 200, {}, {"to silence": 600, "to duck": 480}),
        ("audio.latency_ms", 10, {"xruns": 9, "replies": 20}, {}),
        ("interruption.stop_words", [], {"cut by stop": 5, "interruptions": 9}, {}),
        ("interruption.vad_threshold", 0.05, {"dips for noise": 12, "spoken ms": 60_000}, {}),
        ("interruption.vad_threshold", 0.98, {}, {"voiced share": 0.6}),
        ("interruption.min_words", 1, {"cut by a scrap": 5, "interruptions": 9}, {}),
        ("voice.volume_db", 6, {"dips for echo": 12, "spoken ms": 60_000}, {}),
        ("voice.volume_db", -30, {"visits": 9}, {"volume asked for": -22}),
        ("turns.finished_ms", 0, {"ends by finished": 9}, {"cut in by finished": 400}),
        ("turns.dictation_ms", 300, {"ends by dictation": 9}, {"cut in by dictation": 900}),
        ("turns.hesitation_ms", 9000, {}, {"waits by hesitation": 9000}),
        ("turns.early_ms", 1000, {}, {"stage recognised": 1100}),
        ("turns.join_ms", 0, {"cut in": 5, "cut in, not joined": 5}, {}),
        ("turns.longest_turn_s", 3, {"too long": 5, "turns": 20}, {}),
        ("agent.match_threshold", 0.9, {"turns": 9}, {"scores": 0.7}),
        ("agent.visit_ends_after_s", 5, {"begun again": 5}, {"actions": "abandoned"}),
        ("listening.follow_up_s", 1, {"called again": 5, "calls": 9}, {}),
    ],
)
def test_each_harm_names_its_own_setting_and_a_valid_value(key, bad, counts, groups):
    tally, now = Tally(), in_force(Settings()) | {key: bad}
    tally.counts.update(counts)
    for group, value in groups.items():
        tally.groups[group][value] = 5
    (advice,) = (advice for rule, _ in RULES for advice in rule(tally, now))
    assert advice.key == key and advice.value != bad
    table, name = key.split(".")
    Settings.model_validate({table: {name: advice.value}})


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.integers(0, 50), min_size=1))
def test_the_median_is_the_usual_one(values):
    tally = Tally()
    for value in values:
        tally.add("some", value)
    assert tally.median("some") == statistics.median(values)


def test_three_planted_settings_are_named_in_turn(stage, appliance):
    for key, reply, cases in (
        ("turns.finished_ms", "Yes.", FEWEST),
        ("interruption.pause_after_ms", ANSWERS[0]["say"], FEWEST - 1),  # and a closing "stop"
        ("interruption.vad_threshold", "Yes.", FEWEST + 1),
    ):
        tables, steps = PLANTED[key]
        agent = {"answer": [], "agent": {"chat": False, "fallback": reply}}
        visit(stage, data_folder(), steps(cases), agent | tables, room={"name": "headset"})
        assert advised(appliance) == [key]


@pytest.mark.parametrize(
    ("passed", "then", "counted"),
    [
        ("backchannel", "joined", "cut in"),
        ("backchannel", "cut", "interruptions"),
        ("noise", "joined", "interruptions"),
    ],
)
def test_a_turn_that_goes_on_after_an_um_was_cut_in_on(passed, then, counted):
    turn = {"seconds": 1, "silence": 0.15, "wait": 0.2, "pause": 0, "ending": "unfinished"}
    sound = {"over": "start of a reply", "seconds": 0.4, "audible": False}
    tally = Tally()
    VisitCounter(tally, in_force(Settings())).count(
        [
            Entry(0, "turn", turn | {"retracted": True}),
            Entry(1.2, "reply", {"sounded": 1.2}),
            Entry(1.3, "overlap", sound | {"verdict": passed, "outcome": "resumed"}),
            Entry(2.4, "overlap", sound | {"verdict": "words", "outcome": then}),
        ]
    )
    assert [key for key in ("cut in", "interruptions") if tally.counts[key]] == [counted]


def test_an_unanswered_question_becomes_an_answer(desk, appliance, tmp_path):
    for question in "Is there a piano?", "Do you sell stamps?", "Do you sell stamps?":
        desk.visit(question)
    (config := tmp_path / "agent.toml").touch()
    assert "appliance answers unanswered" in appliance("report")
    added = appliance("answers", "add", "--unanswered", 1, "--say", "No.", "--config", config)
    assert added.startswith("1 ask do you sell stamps say No.")
    assert appliance("answers", "unanswered", "--config", config, "--json") == [
        {"number": 1, "count": 2, "words": "do you sell stamps", "answer": 1},
        {"number": 2, "count": 1, "words": "is there a piano", "answer": None},
    ]
