import pytest

from appliance.language.en.reactions import is_stock_reaction, reactions_like


@pytest.mark.parametrize(
    ("read", "said"),
    [("Of mice.", "Oh, nice."), ("Exense.", "Makes sense."), ("Looks for me.", "Works for me.")],
)
def test_a_misread_reaction_is_among_those_to_try(read, said):
    assert said in reactions_like(read, 4)


@pytest.mark.parametrize("text", ["That's not good.", "That's wrong.", "Nice, but when?", ""])
def test_an_objection_is_no_stock_reaction(text):
    assert not is_stock_reaction(text)
