import math
from datetime import UTC, datetime

import pytest

from appliance.core.errors import ApplianceError
from appliance.core.period import period

NOW = datetime(2026, 2, 11, 12, 0)  # a Wednesday


def local(unix_time):
    return f"{datetime.fromtimestamp(unix_time):%y-%m-%d %H:%M}"


@pytest.mark.parametrize(
    ("expected", "spellings"),
    [
        ("26-02-11 10:30", ["90m", "1h30m", "1.5h", "1,5 hours", "-90min", "90 minutes ago"]),
        ("26-02-11 11:00", ["an hour ago", "last hour", "1H", "11:00", "11am", "11.00", "11h00"]),
        ("26-02-11 00:00", ["today", " Today ", "wed", "2026-02-11", "20260211", "midnight"]),
        ("26-02-10 14:00", ["14:00", "2 pm", "yesterday 14:00", "yesterday at 2pm", "2pm tues"]),
        ("26-02-10 12:00", ["1d", "yesterday noon", "2026-02-10T12:00", "2026-02-10 12:00:00"]),
        ("26-02-09 00:00", ["monday", "last Mon", "this week", "9 Feb", "February 9th"]),
        ("26-02-04 00:00", ["last wednesday", "2026/02/04", "2026-2-4", "Wed, 4 Feb 2026"]),
        ("26-02-04 12:00", ["1w", "last week", "7 days"]),
        ("25-12-24 00:00", ["24 Dec", "24/12/2025", "12/24/2025", "24.12.2025"]),
        ("26-01-01 00:00", ["january", "2026-01", "2026", "this year"]),
    ],
)
def test_since_as_people_type_it(expected, spellings):
    read = {typed: local(period(typed, None, NOW).since) for typed in spellings}
    assert read == dict.fromkeys(spellings, expected)


@pytest.mark.parametrize(
    ("since", "until", "expected"),
    [
        ("yesterday", "yesterday", "26-02-11 00:00"),
        (None, "2026-01-31", "26-02-01 00:00"),
        (None, "january", "26-02-01 00:00"),
        ("9am", "5pm", "26-02-11 17:00"),
        ("monday 9am", "11:00", "26-02-09 11:00"),
        ("monday 22:00", "2am", "26-02-10 02:00"),
        ("3d", "11:00", "26-02-11 11:00"),
    ],
)
def test_until_takes_a_day_whole_and_a_time_on_the_day_of_since(since, until, expected):
    assert local(period(since, until, NOW).until) == expected


def test_open_ends_and_a_stated_zone():
    assert period(None, None) == (0, math.inf)
    expected = datetime(2026, 2, 1, 9, tzinfo=UTC).timestamp()
    assert period("2026-02-01T09:00Z", None).since == expected
    assert period("2026-02-01 11:00+02:00", None).since == expected


@pytest.mark.parametrize(
    ("since", "until", "cause"),
    [
        *((typed, None, "two ways") for typed in ("01/02/2026", "13.02", "26-01-25")),
        ("today", "yesterday", "swap them"),
        *((typed, None, "is not a time") for typed in ("", "5", "soon", "25:00", "2026-02-30")),
        pytest.param("m" * 5000, None, "is not a time", id="long"),
    ],
)
def test_what_is_unclear_is_refused(since, until, cause):
    with pytest.raises(ApplianceError, match=cause):
        period(since, until, NOW)
