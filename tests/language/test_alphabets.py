import pytest

from appliance.language.en.alphabets import DIGITS, LETTERS, CarrierPhrase
from appliance.language.en.text import normalise
from appliance.language.en.values.lexicon import lexicon
from appliance.language.en.values.names import find_names
from appliance.language.en.values.spelling import find_spellings


def spelled(text):
    return [found.options[0].lower() for found in find_spellings(normalise(text), expected=True)]


@pytest.mark.parametrize(
    ("alphabet", "text", "carriers"),
    [
        (DIGITS, "Four, one, five.", [("", "")]),
        (DIGITS, "It's 555-0142, thanks.", [("It's", ", thanks.")]),
        (DIGITS, "My number is for one five five", [("My number is", "")]),
        (DIGITS, "Ring 555 0142. Is that okay?", [("", ""), ("Ring", ". Is that okay?")]),
        (DIGITS, "555 0142, 2 people", [("", "")]),
        (LETTERS, "Ann, A N N.", [("Ann,", "")]),
        (LETTERS, "That's you and G.", [("That's", "")]),
        (LETTERS, "Oak D A L E", [("", ""), ("Oak", "")]),
    ],
)
def test_the_words_around_a_run(alphabet, text, carriers):
    assert alphabet.carriers(text) == carriers


@pytest.mark.parametrize(
    ("alphabet", "text"),
    [
        (DIGITS, "Double five, oh one four two."),
        (DIGITS, "Eight hundred, five five five"),
        (DIGITS, "Four one five, no, four one six"),
        (LETTERS, "B as in boy, E, double L."),
        (LETTERS, "O apostrophe N E I L"),
    ],
)
def test_what_takes_more_than_a_word_a_symbol_is_left_to_the_parser(alphabet, text):
    assert not alphabet.can_say(text)


def test_a_spelling_is_written_so_that_the_parser_reads_it_back():
    names = [name for name in sorted(lexicon().names)[::20] if name.isalpha() and len(name) > 2]
    assert [n for n in names if spelled(LETTERS.written(n, CarrierPhrase())) != [n]] == []


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("B as in boy, E, double L.", "bell"),
        ("D as in boy, E, double L.", "bell"),
        ("Be is in boy, A, N as in Mary", "bam"),
        ("And as in mother, A, R, T for tiger, E.", "marte"),
        ("R, U, as as in sugar, H", "rush"),
        ("T is in tiger, O, and is in November, G.", "tong"),
        ("C as in Kathy, O, Y", "coy"),
        ("F as in Phil, O, X", "fox"),
    ],
)
def test_an_example_settles_a_letter_that_rhymes_with_another(text, word):
    assert spelled(text) == [word]


def test_a_doubled_letter_within_a_spelling_is_no_remark_on_it():
    for text in "A double N E", "Anne, A double N E":
        assert [found.options for found in find_names(text, asked=True)] == [("Anne",)]
