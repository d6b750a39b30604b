import pytest

from appliance.language.en.text import normalise
from appliance.language.en.values.sums import find_sum

SUMS = {
    "What is 15 percent of 80?": "12",
    "twelve times seven": "84",
    "what's 100 divided by 8 plus 2": "14.5",
    "two plus three times four": "14",
    "how much is 100/3": "about 33.33",
    "one divided by 3000": "about 0.00033",
    "0.1 + 0.2": "0.3",
    "12*7": "84",
    "(2+3)*4": "20",
    "10-(2+3)": "5",
    "3² + √16": "13",
    "nine squared": "81",
    "the square root of two": "about 1.41",
    "cube root of 27": "3",
    "two to the tenth power": "1024",
    "what is 3 minus 10?": "minus 7",
    "subtract 4 from 1,000 please": "996",
    "half of ninety": "45",
    "two thirds of 90": "60",
    "20% off 50": "40",
    "80 plus 15%": "92",
    "1.5 million divided by 3": "500000",
}


@pytest.mark.parametrize(("said", "result"), SUMS.items())
def test_a_sum_is_worked_out(said, result):
    assert find_sum(normalise(said)) == result


@pytest.mark.parametrize(
    "said",
    [
        *("", "what is 7", "minus five", "50%", "five times", "7 30", "2 of 3", "24/7"),
        *("555-0142", "+44 20", "3/4/2030", "a table for 2 plus 1", "2 plus 2 and a latte"),
        *("1 divided by 0", "square root of minus 4", "9^9^9", "0^-1", "5 plus 10% plus 2"),
        "99999999 times 99999999",
        " plus ".join("1" * 100),
    ],
)
def test_anything_else_has_no_result(said):
    assert find_sum(normalise(said)) is None
