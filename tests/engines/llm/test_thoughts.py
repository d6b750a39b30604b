from itertools import combinations

import pytest

from appliance.engines.llm.thoughts import ThoughtFilter, closed


def spoken(pieces, starts_inside=None, whole=True):
    thoughts = ThoughtFilter(starts_inside)
    return ("".join(map(thoughts.feed, pieces)) + thoughts.finish(whole)).split()


@pytest.mark.parametrize(
    ("text", "known"),
    [
        ("<think>Hm, a < b.</think>\n\nIt is Rome.", False),
        ("\n<THINKING>Hm.</THINKING> It is Rome.", False),
        ("[THINK]Hm.[/THINK]It is Rome.", False),
        ("It is <think>Hm.</think>Rome.<think>Or", False),
        ("<|channel>thought\nHm.<channel|>It is Rome.", False),
        ("<|channel|>analysis<|message|>Hm.<|end|><|channel|>final<|message|>It is Rome.", False),
        (
            "<|START_THINKING|>Hm.<|END_THINKING|><|START_RESPONSE|>It is Rome.<|END_RESPONSE|>",
            False,
        ),
        ("<think>Hm, <answer> next.</think><answer>It is Rome.</answer>", False),
        ("Hm, Italy.\n</think>\n\nIt is Rome.", True),
        ("<think>Hm.</think>It is Rome.", True),
        ("It is Rome.", False),
    ],
)
def test_no_cut_lets_a_thought_through(text, known):
    for starts_inside in (None, known):
        assert spoken(text, starts_inside) == ["It", "is", "Rome."]
        for one, two in combinations(range(len(text)), 2):
            pieces = text[:one], text[one:two], text[two:]
            assert spoken(pieces, starts_inside) == ["It", "is", "Rome."]


def test_text_that_may_be_an_unfinished_thought_is_dropped():
    assert spoken(["Hm, the user"], whole=False) == spoken(["Hm, the user"], True) == []


def test_other_brackets_are_spoken_at_once():
    assert ThoughtFilter(False).feed("3 < 4 [thin] <b>") == "3 < 4 [thin] <b>"


def test_a_thought_that_the_template_opens_is_closed():
    assert closed("assistant\n<think>\n").split() == ["assistant", "<think>", "</think>"]
    assert closed("<think>\n\n</think>\n\n") == "<think>\n\n</think>\n\n"
