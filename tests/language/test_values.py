"""Dates, times and durations are read whole or asked for again.

The expressions are model-written. In `expressions.csv` a value of "?" must be asked about.
"""

import csv
import random
from datetime import date, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from appliance.language.en.spoken import spoken_duration
from appliance.language.en.text import normalise
from appliance.language.en.values.almanac import MONTHS, WEEKDAYS
from appliance.language.en.values.dates import find_dates
from appliance.language.en.values.durations import find_durations
from appliance.language.en.values.times import find_times

MONDAY = datetime(2030, 3, 4, 10)
SUNDAY = datetime(2030, 3, 10, 10)
with (Path(__file__).parent / "expressions.csv").open(encoding="utf-8") as file:
    EXPRESSIONS = [tuple(row) for row in csv.reader(file)][1:]


def found(kind, text, now=MONDAY):
    if kind == "date":
        return list(find_dates(text, now.date()))
    return list(find_times(text, now, text)) if kind == "time" else find_durations(text)


def readings(kind, said, now=MONDAY):
    founds = found(kind, normalise(said), now)
    if any(each.unclear for each in founds):
        return set()
    return {str(option) for each in founds for option in each.options}


@pytest.mark.parametrize(("kind", "said", "value"), EXPRESSIONS)
def test_an_expression_gives_its_value(kind, said, value):
    if value == "?":
        assert len(readings(kind, said)) != 1
    else:
        assert readings(kind, said) == set(value.split("|"))


@pytest.mark.parametrize(
    ("kind", "said", "expression"),
    [
        ("duration", "a timer for an hour and a bit please", "an hour and a bit"),
        ("duration", "make it half of ten minutes", "half of 10 minutes"),
        ("duration", "a sixteenth of an hour", "a 16th of an hour"),
        ("time", "a table a few minutes after seven please", "a few minutes after 7"),
        ("time", "for 4 just before 8 pm", "just before 8 pm"),
        ("time", "can we come half an hour later?", "half an hour later"),
        ("date", "for 2 a few days after the 10th please", "a few days after the 10th"),
        ("date", "book the 12th of the following month", "the 12th of the following month"),
        ("date", "Thursday of Easter week at 7", "Thursday of Easter week"),
    ],
)
def test_what_is_partly_understood_is_unclear_as_a_whole(kind, said, expression):
    text = normalise(said)
    [only] = found(kind, text)
    assert (text[only.start : only.end], only.options, only.unclear) == (expression, (), True)


@pytest.mark.parametrize(
    ("said", "days"),
    [
        ("Friday at 7 next week", ["03-15"]),
        ("Friday, as I'm away next week", ["03-08", "03-15"]),
        ("Tuesday or Friday next week", ["03-12", "03-15"]),
        ("next week on Tuesday or Wednesday", ["03-12", "03-13"]),
        ("from the 3rd to the 5th of May", ["05-03", "05-05"]),
        ("from April 28th to the 2nd", ["04-28", "05-02"]),
        ("for three days from the 12th", ["03-12"]),
        ("for three days from Friday", ["03-08", "03-11"]),
        ("later today", ["03-04"]),
        ("Friday, my last name is Hill", ["03-08"]),
        ("Friday after 7", ["03-08"]),
    ],
)
def test_the_rest_of_the_sentence_places_a_day(said, days):
    assert readings("date", said) == {f"2030-{day}" for day in days}


@pytest.mark.parametrize("said", ["next Monday", "Monday next week"])
def test_on_a_sunday_next_monday_is_either(said):
    assert readings("date", said, SUNDAY) == {"2030-03-11", "2030-03-18"}


@pytest.mark.parametrize(
    ("kind", "said"),
    [
        ("time", "a table for eight tonight"),
        ("time", "we are six tomorrow evening"),
        ("duration", "twenty minutes past seven"),
        ("duration", "seventeen hundred hours"),
        ("date", "1 1/2 hours"),
        ("date", "a twenty second timer"),
    ],
)
def test_one_type_does_not_take_another(kind, said):
    assert not found(kind, normalise(said))


@pytest.mark.parametrize(
    ("seconds", "said"),
    [(86400, "1 day"), (93600, "1 day and 2 hours"), (1209690, "14 days, 1 minute and 30 seconds")],
)
def test_days_are_spoken_as_days(seconds, said):
    assert spoken_duration(seconds) == said
    assert readings("duration", said) == {str(seconds)}


FRACTIONS = {"a half": 1 / 2, "a quarter": 1 / 4, "three quarters": 3 / 4, "two thirds": 2 / 3}
LEADS = ["", "make it ", "um, ", "how about ", "I'd like "]
TAILS = ["", " please", ".", ", thanks", " if you can"]


def a_duration(draw, _=None):
    """Words, and what they mean: None if they mean no one value."""
    count, small = draw.randint(2, 9), draw.randint(2, 55)
    name, unit = draw.choice([("minutes", 60), ("hours", 3600)])
    part, share = draw.choice(list(FRACTIONS.items()))
    said, seconds = draw.choice(
        [
            (f"{count} {name}", count * unit),
            (f"{count} and {part} {name}", (count + share) * unit),
            (f"{count} {name} and {part}", (count + share) * unit),
            (f"{count} 1/4 {name}", (count + 0.25) * unit),
            (f"{count} hours and {small} minutes", count * 3600 + small * 60),
            (f"{count} days, {count} {name}", count * (86400 + unit)),
        ]
    )
    return draw.choice(
        [(said, round(seconds))] * 6
        + [
            (f"{said} plus {small} seconds", round(seconds) + small),
            (f"{said} minus {small} seconds", round(seconds) - small),
            (f"{small} seconds short of {said}", round(seconds) - small),
            (f"twice {said}", round(seconds) * 2),
            (f"{said} times 3", round(seconds) * 3),
            (f"{said} and a few seconds", None),
            (f"a month and {said}", None),
            (f"a bit less than {said}", None),
        ]
    )


def a_time(draw, now):
    hour, count = draw.randint(3, 9), draw.randint(2, 29)
    said, minutes = draw.choice(
        [
            (f"{hour} pm", 720 + hour * 60),
            (f"{hour}:35 am", hour * 60 + 35),
            (f"{hour} in the evening", 720 + hour * 60),
            (f"quarter to {hour} pm", 705 + hour * 60),
            (f"{hour + 12}00 hours", 720 + hour * 60),
            ("noon", 720),
        ]
    )
    length, shift = draw.choice(
        [(f"{count} minutes", count), ("half an hour", 30), ("an hour and a quarter", 75)]
    )
    said, minutes = draw.choice(
        [
            (said, minutes),
            (f"{length} {draw.choice(['after', 'past', 'later than'])} {said}", minutes + shift),
            (f"{length} {draw.choice(['before', 'earlier than'])} {said}", minutes - shift),
            (f"in {length}", now.hour * 60 + shift),
            (f"{length} from now", now.hour * 60 + shift),
            (f"{said} minus {length}", minutes - shift),
            (f"{length} from {said}", minutes + shift),
            (f"{draw.choice(['a few minutes', 'a bit', 'shortly'])} after {said}", None),
        ]
    )
    return said, minutes and "{:02}:{:02}".format(*divmod(minutes, 60))


def a_date(draw, now):
    today, weekday = now.date(), draw.randrange(7)
    name, number, month = WEEKDAYS[weekday], draw.randint(4, 20), draw.randint(1, 12)
    monday = today - timedelta(today.weekday())
    next_month = (today.replace(day=1) + timedelta(32)).replace(day=number)
    said, day = draw.choice(
        [
            ("tomorrow", today + timedelta(1)),
            (name, today + timedelta((weekday - today.weekday() - 1) % 7 + 1)),
            (f"{name} next week", monday + timedelta(7 + weekday)),
            (f"the {number}th of next month", next_month),
            (f"next month on the {number}th", next_month),
            (f"{MONTHS[month - 1]} {number}th next year", date(today.year + 1, month, number)),
        ]
    )
    for _ in range(draw.randint(0, 2)):
        words, days = draw.choice(
            [
                ("the day after", 1),
                ("the night before", -1),
                ("a week from", 7),
                ("two weeks and a day after", 15),
                ("three days before", -3),
                ("a fortnight prior to", -14),
                ("two Sundays after", 14 - (day.weekday() + 1) % 7 if day else 0),
                ("a few days after", None),
                ("some weeks before", None),
            ]
        )
        said, day = f"{words} {said}", day and days and day + timedelta(days)
    return said, day


@pytest.mark.parametrize(
    ("kind", "compose"), [("duration", a_duration), ("time", a_time), ("date", a_date)]
)
def test_a_composed_expression_is_right_or_asked_about_and_never_wrong(kind, compose):
    draw, right = random.Random(1), 0
    for _ in range(1500):
        now = MONDAY + timedelta(draw.randrange(400))
        said, meant = compose(draw, now)
        said = draw.choice(LEADS) + said + draw.choice(TAILS)
        options = readings(kind, said, now)
        assert not options or str(meant) in options, (said, now, options)
        right += options == {str(meant)}
    assert right > 750  # asking every time would be safe too, and useless


WORDS = """0 1 2 12 31 60 1900 9999999 1/2 0/0 2.5 7:30 12th 5th a an the of in on for at and or to
    half quarter past before after from next last this now day days week weeks month year years
    hour hours minutes Friday Fridays May February tomorrow noon pm end less than , h 9999"""


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=9).map(" ".join))
def test_any_words_give_stretches_of_the_text_that_do_not_overlap(text):
    for kind in ("date", "time", "duration"):
        edges = [edge for each in found(kind, text) for edge in (each.start, each.end)]
        assert [0, *edges, len(text)] == sorted([0, *edges, len(text)])
