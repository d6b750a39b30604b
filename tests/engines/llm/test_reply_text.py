import re

import pytest

from appliance.engines.llm import Message
from appliance.engines.llm.reply_text import COMMON_OPENINGS, conversation, shaped
from appliance.language.en.aloud.clauses import ClauseCutter, split_clauses


def shape(text, words=40):
    pieces = (piece for piece in re.findall(r"\s*\w+|\s*\S", text))
    return "".join(shaped(pieces, words))


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Hmm, well, it is late.", "It is late."),
        (" Oh... Paris.", "Paris."),
        ("Well done, Ohio.", "Well done, Ohio."),
        ("Wellington", "Wellington"),
        ("", ""),
    ],
)
def test_an_opening_filler_is_dropped(text, kept):
    assert shape(text) == kept


def test_a_long_reply_ends_with_its_sentence():
    assert (
        shape("You should go and see Dr. Smith. He is in.", 5) == "You should go and see Dr. Smith."
    )
    at_once = (piece for piece in ["One two three four five six. Seven."])
    assert "".join(shaped(at_once, 5)) == "One two three four five six."


def test_a_sentence_that_runs_on_is_closed():
    assert shape("- tea\n" * 50, 5) == "- tea\n- tea\n- tea."
    assert shape("and so on, " * 50, 5) == "and so on, and so on, and so on."
    assert shape("on " * 500, 5) == "on " * 19 + "on."


def test_turns_alternate_and_lose_the_mark_of_an_interruption():
    roles = ["assistant", "user", "assistant", "user", "assistant", "user"]
    texts = ["Welcome.", "Count.", "One, two\u2014", "No,", "\u2014", "in French."]
    assert conversation(list(map(Message, roles, texts)), "Be brief.") == (
        "Be brief.",
        [("user", "Count."), ("assistant", "One, two"), ("user", "No, in French.")],
    )


@pytest.mark.parametrize("opening", COMMON_OPENINGS)
def test_a_common_opening_is_stored_as_it_will_be_cut(opening):
    assert ClauseCutter().feed(f"{opening} to begin")[0] == opening
    assert split_clauses(opening) == [opening]
