import json
import math

import numpy as np
import pytest

from appliance.core.terminal import cells, hanging, json_line, printable, size, span, table


@pytest.mark.parametrize("driver", "\x1b\x07\r\n\x7f\x9b\u202e\u2066\u200f\u2028\ufeff\udc80")
def test_nothing_that_drives_a_terminal_is_printed(driver):
    text = f"café{driver}東京"
    assert printable(text) == "café 東京"
    assert list(table([[text]])) == ["café 東京"]
    assert json_line(text).isascii() and json_line(text).isprintable()


def test_json_is_strict():
    line = json_line({"a": [math.nan, -math.inf], "b": np.float32(0.5), "c": True, "d": 2})
    assert json.loads(line) == {"a": [None, None], "b": 0.5, "c": True, "d": 2}


def test_a_table_lines_up_by_what_is_seen():
    assert list(table([("東京", 5), ("e\u0301", 120)], ("AT", "N"), right=[1])) == [
        "AT      N",
        "東京    5",
        "e\u0301     120",
    ]


def test_wide_text_wraps_to_80_columns_and_loses_nothing():
    words = " ".join(f"word{n}" for n in range(60))
    for lines in list(table([("12:00", words, words)])), hanging("Label ", words).split("\n"):
        assert max(map(cells, lines)) <= 80
        assert set(words.split()) <= set(" ".join(lines).split())


def test_spans_and_sizes():
    spans = ["0 s", "1 min", "2 min 5 s", "1 h", "3 d 4 h"]
    assert [span(s) for s in (-3, 59.7, 125, 3605, 76 * 3600 + 61)] == spans
    assert [size(n) for n in (4972, 999_900, 3.42e9)] == ["5 kB", "1 MB", "3.4 GB"]
