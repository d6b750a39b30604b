"""Which turns are worth a second pass of recognition, and what it should search them for."""

from appliance.dialogue.expecting import expectation
from appliance.dialogue.knowledge import Knowledge
from appliance.dialogue.state import Visit
from appliance.engines.stt.second_pass import Sought
from appliance.language.en.alphabets import DIGITS, LETTERS, SHORTEST_RUN
from appliance.language.en.assent import is_only_assent
from appliance.language.parse import Act, Parse

_UNASKED_DIGITS = 5  # fewer may be a time or a year
_STEERING = (Act.REPEAT, Act.WAIT, Act.CANCEL, Act.START_OVER, Act.LOUDER, Act.QUIETER, Act.PERSON)


def sought(knowledge: Knowledge, visit: Visit, parse: Parse, every_turn: bool) -> Sought | None:
    """A call for help must not wait, and a yes or a "hang on" gains nothing by it."""
    steers = parse.only(*_STEERING) and any(map(parse.sure_of, _STEERING))
    if steers or parse.has(Act.EMERGENCY) or is_only_assent(parse):
        return None
    expected = expectation(knowledge, visit)
    forms = [visit.drafts[-1].form] if visit.drafts else list(knowledge.forms)
    types = {slot.type for form in forms for slot in knowledge.forms[form].slots}
    asked = visit.question.slot if visit.drafts and visit.question else ""
    if expected.kind == "digits":
        return Sought("digits", length=expected.digits)
    if "digits" in types and DIGITS.longest_run(parse.text) >= _UNASKED_DIGITS:
        return Sought("digits")
    if asked and knowledge.forms[forms[0]].slot(asked).type == "name":
        menu = knowledge.menus[forms[0]].get(asked)
        return Sought("name", menu.phrases if menu else ())
    if "name" in types and LETTERS.longest_run(parse.text) >= SHORTEST_RUN:
        return Sought("name")
    return Sought("words", expected.phrases) if every_turn else None
