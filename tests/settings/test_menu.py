import pytest
from pydantic import ValidationError

from appliance.settings import Settings


@pytest.mark.parametrize(
    ("menu", "others", "cause"),
    [
        ({"slot": [{"name": "total", "type": "number"}]}, {}, "every order has a 'total'"),
        ({"done": "Thanks, {name}."}, {}, "nothing fills"),
        ({"wording": {"total": "That is {sum}."}}, {}, "nothing fills"),
        ({"action": "till"}, {}, "no \\[action.till\\]"),
        ({}, {"form": [{"name": "order", "ask": "An order"}]}, "a form is called 'order' too"),
    ],
)
def test_a_faulty_menu_table(menu, others, cause):
    with pytest.raises(ValidationError, match=cause):
        Settings.model_validate({"menu": {"items_file": "items.csv", **menu}, **others})


def test_an_order_needs_a_yes_whatever_its_action():
    till = {"effect": "harmless", "body": {"lines": "{items}", "ticket": "{order_number}"}}
    menu = {"items_file": "items.csv", "action": "till"}
    settings = Settings.model_validate({"menu": menu, "action": {"till": till}})
    assert settings.binding(settings.menu.form) and not settings.chats
