"""Which of the forms that keep a diary a turn asks for, going by its acts and its verbs."""

from appliance.dialogue.step_context import StepContext
from appliance.language.en import patterns
from appliance.language.en.errands import errands_in, names_any, says_when_they_leave
from appliance.language.en.requesting import heeded
from appliance.language.en.text import normalise, search, words
from appliance.language.parse import Parse
from appliance.settings.forms import Errand, Form


def words_for(step: StepContext, maker: Form) -> tuple[list[str], list[str]]:
    """What such a booking is called, and those with whom it is made."""
    things = [maker.name, *map(normalise, maker.booking.names)]
    people: list[str] = []
    for name, menu in step.knowledge.menus[maker.name].items():
        is_person = maker.slot(name).type == "name"
        if maker.does == "book":
            (people if is_person else things).extend(map(normalise, menu.phrases))
    return things, [*people, *_kinds(maker, things)]


def _kinds(maker: Form, things: list[str]) -> list[str]:
    return things[1 + len(maker.booking.names) :]


def forms_asked_for(step: StepContext, parse: Parse, by_examples: bool = False) -> list[Form]:
    """Two, where "I can't make it" may be a move or a cancellation."""
    turn, ranked = heeded(parse), []
    text, by_examples = normalise(turn.parse.text), by_examples and not turn.talk
    examples = step.knowledge.errands
    alike: tuple[Errand, ...] | None = None
    if examples and not step.visit.drafts:
        alike = examples.nearest(turn.parse.text) if by_examples and text else ()
    for maker in (form for form in step.settings.forms if form.does and not form.is_errand):
        family = [form for form in step.settings.forms if form.does and form.diary == maker.name]
        things, people = words_for(step, maker)
        # "I need my stitches out" names a kind of booking, and nothing else to do about it.
        wants = (
            by_examples
            and alike == ()
            and bool(search(patterns.NEEDING, text))
            and names_any(text, _kinds(maker, things))
        )
        worded = errands_in(text, things, people, ("book",) if wants else alike)
        asked = [errands for errands in worded if turn.allows.issuperset(errands)]
        for errands in [*asked, ("find",)] if turn.enquires else asked:
            if forms := [form for form in family if form.does in errands]:
                ranked.append(forms)
            # "Cancel my booking" books none, even where there is no form to cancel one.
            if forms or errands in (("move",), ("cancel",)):
                break
    named = [forms for forms in ranked if set(words(forms[0].diary)) & set(words(text))]
    ranked = ranked if len(ranked) == 1 else named
    return ranked[0] if len(ranked) == 1 else []


def may_open(parse: Parse, form: Form) -> bool:
    """By its wordings alone, to which mere talk of a change is as near as a request."""
    turn = heeded(parse)
    if form.does == "book" and says_when_they_leave(normalise(parse.text)):
        return False
    return form.does in turn.allows and not turn.talk
