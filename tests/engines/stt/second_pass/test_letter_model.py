from string import ascii_lowercase

import numpy as np
import pytest

from appliance.engines import finish
from appliance.engines.stt.second_pass.letter_model import LetterModel


def score(word, listed=()):
    model, total = LetterModel(listed), 0.0
    odds = finish(model.start())[0]
    for letter in map(ascii_lowercase.index, word):
        assert np.exp(odds).sum() == pytest.approx(1, abs=1e-3)
        total += odds[letter]
        odds = finish(model.step([0], [letter]))[0]
    return total + odds[-1]


@pytest.mark.parametrize(
    ("likelier", "other"),
    [("vanessa", "danessa"), ("maryjones", "marybones"), ("zubeni", "zvbenx")],
)
def test_names_and_what_looks_like_one_are_likelier(likelier, other):
    assert score(likelier) > score(other) > -np.inf


def test_a_listed_name_outweighs_a_common_one():
    assert score("smith") > score("snith")
    assert score("snith", ["Dr Zoë Snith"]) > score("smith", ["Dr Zoë Snith"])
