import csv
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from appliance.language.en.aloud.clauses import split_clauses
from appliance.language.en.aloud.speakable import Speakable


def said(text, table=None):
    return " ".join(filter(None, Speakable(table)(text)))


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("**bold**, _soft_ and `code`", "bold, soft and code"),
        ("- tea", "tea"),
        ("## Menu \u2022 tea", "Menu tea"),
        ("See [our menu](https://example.com/menu).", "See our menu."),
        ("Done!\U0001f44d \u2764\ufe0f :)", "Done!"),
        ("[[x]]", "x"),
        ("$4.50", "four dollars fifty"),
        ("$1, $0.99", "one dollar, ninety-nine cents"),
        ("£1.05", "one pound and five pence"),
        ("$1,299.00", "one thousand two hundred and ninety-nine dollars"),
        ("$4 million", "four million dollars"),
        ("$12/hr", "twelve dollars per hour"),
        ("Dr. Smith", "Doctor Smith"),
        ("12 Elm Dr., near St. Paul's", "twelve Elm Drive, near Saint Paul's"),
        ("9 a.m. Monday", "nine ay em Monday"),
        ("until 9:05 PM.", "until nine oh five pee em."),
        ("14:30 or 11:00", "two thirty pee em or eleven ay em"),
        ("at 11:00", "at eleven o'clock"),
        ("Mon-Fri 9am\u20135pm", "Monday to Friday nine ay em to five pee em"),
        ("I am in the Sun", "I am in the Sun"),
        ("555-0142", "five five five, zero one four two"),
        ("(555) 123-4567", "five five five, one two three, four five six seven"),
        ("+44 20 7946", "plus four four, two zero, seven nine four six"),
        ("2027-03-04", "March fourth, twenty twenty-seven"),
        ("Jan. 5, 1999", "January fifth, nineteen ninety-nine"),
        ("4 March", "the fourth of March"),
        ("25/12/2026", "December twenty-fifth, twenty twenty-six"),
        ("3/4/2027", "three, four, twenty twenty-seven"),
        ("the 21st", "the twenty-first"),
        ("1500 people", "one thousand five hundred people"),
        ("1\u00bd cups", "one and a half cups"),
        ("-5 °F, 50%", "minus five degrees Fahrenheit, fifty percent"),
        ("a 12 oz cup", "a twelve ounce cup"),
        ("5 - 3 = 2", "five minus three equals two"),
        ("https://example.com/a-b?x=1", "example dot com slash a dash b"),
        ("ann@example.org.", "ann at example dot org."),
        ("Gate A, B12", "Gate ay, B twelve"),
        ("Wi-Fi", "why fie"),
    ],
)
def test_text_is_said_as_a_person_would(written, spoken):
    assert said(written) == spoken


with (Path(__file__).parent / "signs.csv").open(encoding="utf-8") as file:
    SIGNS = [tuple(row) for row in csv.reader(file)][1:]  # model-written


def heard(text):
    """The words, and the ends of sentences among them."""
    return re.findall(r"[a-z']+|\.(?= )", text.lower())


@pytest.mark.parametrize(("written", "spoken"), SIGNS)
def test_a_sign_is_read_as_a_person_would(written, spoken):
    assert heard(" ".join(map(said, split_clauses(written)))) == heard(spoken)
    assert heard(said(written)) == heard(spoken)


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("The password is 8 characters long.", "is eight characters"),
        ("The code is 100 characters long.", "one hundred characters"),
        ("Our login page is example.com/login.", "example dot com"),
        ("Ring 3 times.", "three times"),
        ("Version 2.10 is out.", "two point one zero"),
        ("Soup costs from 14.50.", "fourteen fifty"),
        ("Use a 5/16 inch key.", "five sixteenths"),
        ("Go to Flat 2/14.", "two, fourteen"),
        ("On Monday Dr. Lee is in.", "Doctor Lee"),
        ("Go via Bury St Edmunds.", "Saint Edmunds"),
        ("Malcolm X spoke.", "Malcolm X"),
        ("Max is here.", "Max is"),
        ("Open 9a.m.-5p.m. daily.", "five pee em daily"),
        ("Fuel is $3.499/gal.", "three point four nine nine dollars per gallon"),
    ],
)
def test_what_only_looks_like_a_code_a_time_or_a_date_is_not_read_as_one(written, words):
    assert words in said(written)


def test_the_operators_table_comes_first():
    table = {"nguyen": "win", "WiFi": "wee fee", "Du Monde": "doo mond", "IT": "eye tee"}
    assert said("Nguyen's WiFi, at Du Monde.", table) == "win's wee fee, at doo mond."
    assert said("IT has it", table) == "eye tee has it"


PARTS = [*"0123456789$.,:-/#%[]*()'+ ", "am", "St", "March", "\u0663", "\u00bd", "000", " "]
PARTS += ["password is ", "code ", "rated ", "at ", "€", "<", "Henry ", "II", " hrs", "0/0", "1/0"]


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.one_of(st.text(), st.lists(st.sampled_from(PARTS), max_size=30).map("".join)))
def test_any_text_gives_plain_letters_for_each_written_word(text):
    words = Speakable({"x": "[[eks]]"})(text)
    assert len(words) == len(text.split())
    assert re.fullmatch(r"[A-Za-z\u00c0-\u024f' .,;:!?-]*", "".join(words))


@pytest.mark.parametrize("shape", ["{}", "${}", "{}th", "{}kg", "1.{}", "a{}", "{}/{}", "code {}"])
def test_a_huge_number_is_still_said(shape):
    assert "nine" in said(shape.replace("{}", "9" * 5000))
