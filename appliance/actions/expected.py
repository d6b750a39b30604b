"""What a reply must hold, which depends on where the settings use its action."""

from enum import Enum, auto

from appliance.dialogue.protocol import Commit, Run
from appliance.settings import Settings
from appliance.settings.template import PLACE, fill


class Expected(Enum):
    NOTHING = auto()
    RESULT = auto()  # the sentence that follows would have a hole without it
    ANSWER = auto()  # the result is all that is said, and "Done" would not do
    VERDICT = auto()  # a look-up's yes or no


def expected_of(request: Commit | Run, settings: Settings) -> Expected:
    if isinstance(request, Commit):
        told = [form.done or "" for form in settings.every_form if form.name == request.record.form]
    elif request.recorded_as:
        told = []
    elif _is_look_up(request, settings):
        return Expected.VERDICT
    else:
        told = [answer.say for answer in settings.answers if answer.action == request.action]
        told += [f.done or "{result}" for f in settings.every_form if f.action == request.action]
    if told and all(sentence.strip() == "{result}" for sentence in told):
        return Expected.NOTHING if request.irreversible else Expected.ANSWER
    return Expected.RESULT if told and all(map(_needs_result, told)) else Expected.NOTHING


def _is_look_up(request: Run, settings: Settings) -> bool:
    slots = (slot for form in settings.every_form for slot in form.slots)
    return any(slot.lookup == request.action and slot.name in request.arguments for slot in slots)


def _needs_result(sentence: str) -> bool:
    # With no values, `fill` drops every [optional part], and with it a marker put in there.
    marked = PLACE.sub(lambda place: place[0] + "\0" * (place[1] == "result"), sentence)
    return "\0" in fill(marked)
