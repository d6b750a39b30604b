"""Checks the forms that book or sign in, and completes those that act on what they made."""

from collections.abc import Mapping, Sequence

from appliance.settings.actions import Action
from appliance.settings.forms import Form
from appliance.settings.template import fault


def with_inherited_slots(forms: Sequence[Form]) -> tuple[Form, ...]:
    """An errand asks for the facts that find a booking. A move may change its other values too."""
    return tuple(
        _completed(form, forms, index) if form.is_errand else form
        for index, form in enumerate(forms)
    )


def _completed(form: Form, forms: Sequence[Form], index: int) -> Form:
    making = "sign in" if form.does == "sign out" else "book"
    makers = [other for other in forms if other.does == making and form.of in (None, other.name)]
    if len(makers) != 1:
        raise fault(f'`of` should name a form that has does = "{making}"', index, "of")
    (maker,) = makers
    if not maker.find_by:
        raise fault(f"the form {maker.name!r} needs `find_by`", index, "does")
    others = [slot for slot in maker.slots if slot.name not in maker.find_by]
    # What a move leaves as it is comes from the booking, and is not asked for.
    kept = [s if s.required else s.model_copy(update={"question": None}) for s in others]
    facts = [
        slot.model_copy(update={"question": slot.find_question or slot.question})
        for slot in map(maker.slot, maker.find_by)
    ]
    slots = (*facts, *(kept if form.does == "move" else ()))
    if form.slots and form.slots != slots:
        raise fault(f"it has the slots of {maker.name!r}: remove its own", index, "slot")
    form.check_sentences(maker.slots, index)
    inherited: dict[str, object] = {
        "of": maker.name,
        "find_by": maker.find_by,
        "booking": maker.booking,
    }
    inherited["name_leftovers"] = maker.name_leftovers and form.does == "move"
    return form.model_copy(update={"slots": slots, **inherited})


def check_diaries(forms: Sequence[Form], actions: Mapping[str, Action], has_hours: bool) -> None:
    for index, form in enumerate(forms):
        at, rules = ("form", index), form.booking
        if form.does and form.action and not actions[form.action].binding:
            raise fault("this needs a yes, so its action must be binding", *at, "action")
        if form.does == "book" and not (has_hours or rules.free):
            raise fault("a form that books needs an [hours] table", *at, "does")
        if form.is_errand and rules.free and not rules.find:
            raise fault(f"the form {form.of!r} has `free`, and so needs `find`", *at, "does")
        if rules.free and form.does != "find" and not form.action:
            raise fault("bookings in a system of your own need an `action`", *at)
        secret = any(slot.secret for slot in form.slots)
        if form.does and form.action and secret and not rules.free:
            raise fault("a secret slot is not stored beside an action: drop one", *at, "action")
