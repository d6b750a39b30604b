import pytest

from appliance.language.en.reactions import stock_objections, stock_reactions


@pytest.mark.parametrize(
    ("read", "said"),
    [("Of mice.", "Oh, nice."), ("Exense.", "Makes sense."), ("Looks for me.", "Works for me.")],
)
def test_a_misread_reaction_is_among_those_to_try(read, said):
    assert said in stock_reactions().like(read, 4)


@pytest.mark.parametrize("text", ["That's not good.", "That's wrong.", "Nice, but when?", ""])
def test_an_objection_is_no_stock_reaction(text):
    assert not stock_reactions().holds(text)


@pytest.mark.parametrize(
    ("read", "said"), [("That's raw.", "That's wrong."), ("Witch won.", "Which one?")]
)
def test_a_misread_objection_is_among_those_tried(read, said):
    assert stock_objections().like(read, 1) == [said]
