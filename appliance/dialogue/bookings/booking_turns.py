"""Turns that a plain form would misread: a change of errand, a loose time, a choice of booking."""

from dataclasses import replace

from appliance.dialogue.answers import answering
from appliance.dialogue.bookings import backing_out, finding, wishing
from appliance.dialogue.bookings.intents import forms_asked_for, words_for
from appliance.dialogue.forms import confirming, form_turns, steering
from appliance.dialogue.forms.advancing import advance, resume
from appliance.dialogue.forms.filling import put, take, tell_booking
from appliance.dialogue.forms.open_times import read_window
from appliance.dialogue.forms.restrictions import note_restrictions
from appliance.dialogue.state import Question
from appliance.dialogue.step_context import StepContext
from appliance.language.en import patterns
from appliance.language.en.assent import assent, is_only_assent, leans_yes
from appliance.language.en.errands import (
    asks_about_it,
    is_for_another,
    names_a_booking,
    proposes_a_time,
)
from appliance.language.en.party_size import changes_the_party, without_newcomers
from appliance.language.en.phrases import WITHDRAWING
from appliance.language.en.requesting import heeded
from appliance.language.en.slots.understanding import understand
from appliance.language.en.text import Values, content_words, normalise, search, words
from appliance.language.en.values import picks
from appliance.language.en.values.name_words import is_only_words
from appliance.language.parse import ASKING, SUBSTANCE, Act
from appliance.settings.agent import Answer
from appliance.settings.forms import Form


def take_turn(step: StepContext) -> bool:
    waiting = step.visit.waiting
    if not any(form.does for form in step.settings.forms):
        return False
    if (waiting and waiting.purpose == "commit") or step.ordering:
        return False
    if backing_out.take_turn(step):
        return True
    if _is_undecided(step):
        return True
    if step.visit.drafts and step.form.does and not step.withholding:
        return _changes_errand(step) or _replies(step)
    return _changes_errand(step) or backing_out.wants_no_change(step)


def _is_undecided(step: StepContext) -> bool:
    """Asked whether to move or to cancel, they give their name or number. It is kept for then."""
    offered, question, parse = answering.offered_topics(step), step.visit.question, step.parse
    errands = [topic for topic in offered if isinstance(topic, Form) and topic.is_errand]
    if not (question and len(errands) == 2):
        return False
    if not parse.only(Act.WISH, Act.REPORT, Act.ASIDE):
        return _asks_first(step, question)
    if step.visit.misses >= len(errands[0].find_by) or forms_asked_for(step, parse):
        return False
    finder = next((form for form in errands if not form.schedules), errands[0])
    context = step.fresh_context(finder)
    slot = next((name for name in finder.find_by if finder.slot(name).type == "name"), "")
    given = understand(parse.text, replace(context, asked=slot)).given if slot else ()
    names = [str(g.options[0]) for g in given if g.slot.name == slot and g.options]
    # A lone surname would not be known for one when these words are read again.
    said = [parse.text, *(f"My name is {name}" for name in names if not is_only_words(name))]
    gives = len(said) > 1 or understand(parse.text, context).has_values
    found = [] if gives else answering.find(step, parse)[0]
    if any(topic in errands or isinstance(topic, Answer) for topic in found):
        return False
    step.visit = replace(step.visit, misses=step.visit.misses + 1)
    step.route("which")
    step.ask(replace(question, about=". ".join((question.about, *said))))
    return True


def _asks_first(step: StepContext, question: Question) -> bool:
    """ "Will that cost me anything?" is answered, and the choice stays open with what they gave."""
    if not step.parse.has(*ASKING) or forms_asked_for(step, step.parse):
        return False
    found = answering.find(step, step.parse)[0]
    if len(found) != 1 or not isinstance(found[0], Answer) or found[0].action:
        return False
    step.clear_question()
    answering.give(step, found[0])
    step.ask(question)
    return True


def _changes_errand(step: StepContext) -> bool:
    parse, visit = step.parse, step.visit
    forms, unasked = _asked_for(step), False
    if not forms:
        forms = _arrival(step)
        unasked = bool(forms)
    if visit.question and visit.question.kind == "which answer" and len(forms) == 1:
        parse = step.knowledge.parse(f"{visit.question.about}. {parse.text}")
    if not forms or (visit.drafts and not _leaves_draft(step, forms)) or _has_an_answer(step):
        return False
    note_restrictions(step, step.parse)
    facts = _carried_over(step, forms[0])
    step.visit = replace(step.visit, committed_form="", waiting=None, misses=0)
    if len(forms) > 1:
        answering.ask_which(step, parse.text, *forms[:2])
        return True
    step.say(step.wording.checking_in if unasked and forms[0].does == "check in" else "")
    if visit.drafts and step.form.diary == forms[0].diary and not step.withholding:
        facts = {n: value for n, value in step.draft.values.items() if n in step.form.find_by}
        step.close("cancelled")  # it was the wrong errand
    form_turns.open_form(step, forms[0], parse, facts)
    return True


def _asked_for(step: StepContext) -> list[Form]:
    """The examples have a say only where no answer of the operator's fits."""
    parse, question = step.parse, step.visit.question
    by_verb = forms_asked_for(step, parse)
    if question and question.kind == "heard right" and search(patterns.REBOOKING, parse.text):
        return [step.knowledge.forms[step.form.diary]]  # there is none to move
    if (again := _second_thoughts(step)) and all(form.does == "book" for form in by_verb):
        return again
    if step.visit.drafts or not parse.has(*SUBSTANCE):
        return by_verb
    by_examples = forms_asked_for(step, parse, by_examples=True)
    if by_examples == by_verb:
        return by_verb
    found = answering.find(step, parse)[0]
    return by_verb if found and isinstance(found[0], Answer) else by_examples


def _carried_over(step: StepContext, form: Form) -> Values:
    """A colleague who signs in next has the same host, and "another one" is for the same person."""
    known, text = step.visit.known, normalise(step.parse.text)
    if form.does == "sign in" and search(patterns.A_COMPANION, text):
        return {n: value for n, value in known.items() if n in step.knowledge.menus[form.name]}
    again = form.does == "book" and search(patterns.ONE_MORE, text) and not is_for_another(text)
    return known if again else {}


def _second_thoughts(step: StepContext) -> list[Form]:
    """Straight after a booking, "actually, make it Friday" moves it."""
    turn = heeded(step.parse)
    text = turn.parse.text
    if step.visit.drafts or not step.visit.known or is_for_another(text):
        return []
    if search(patterns.ONE_MORE, without_newcomers(normalise(text))):
        return []
    errands = [form for form in step.settings.forms if set(form.find_by) == set(step.visit.known)]
    errands = [form for form in errands if form.does in turn.allows]
    last = step.knowledge.forms.get(step.visit.committed_form)
    if last and last.does in ("cancel", "check in"):
        return []
    if last and last.does == "book" and step.parse.has(Act.CANCEL):  # "scrap that"
        # With a reason, as in "scrap that, seven is too early", they may still want to come.
        meant = ("move", "cancel") if step.parse.has(*SUBSTANCE) else ("cancel",)
        return [form for form in errands if form.does in meant][: len(meant)]
    if asks_about_it(text) and len(words(text)) < 8:
        return [form for form in errands if form.does == "find"][:1]
    for move in (form for form in errands if form.does == "move"):
        understood = understand(text, step.fresh_context(move))
        bearing = move.day, move.time, move.party, move.resource
        window = read_window(step, text)[1].window
        changes = understood.correcting and any(g.slot in bearing for g in understood.given)
        if move.party and not step.parse.has(*ASKING) and search(patterns.WE_ARE_NOW, text):
            changes = changes or any(g.slot == move.party for g in understood.given)
        changes = changes or bool(move.party and changes_the_party(normalise(text)))
        if changes or (window and window.shift) or proposes_a_time(normalise(text)):
            return [move]
    return []


def _arrival(step: StepContext) -> list[Form]:
    """Whoever walks up and gives their name, with at most a time and a host, has arrived."""
    forms, parse = [f for f in step.settings.forms if f.does in ("check in", "sign in")], step.parse
    if len(forms) != 1 or step.visit.drafts or parse.has(*ASKING):
        return []
    maker = step.knowledge.forms[forms[0].diary]
    name = wishing.bare_name(step, maker, parse.text)
    understood = understand(parse.text, step.fresh_context(maker))
    given = {given.slot.name for given in understood.given if given.options}
    own = {s.name for s in maker.slots if s.type == "name" and not (s.choices or s.choices_file)}
    left = set(words(" ".join(understood.leftovers))) - set(
        words(" ".join(map(str, name.values())))
    )
    dated = maker.day is not None and maker.day.name in given
    # Beside both names, other words are taken for a firm's.
    explained = not left or (maker.does == "sign in" and bool(given - own))
    joins = step.visit.committed_form == maker.name and maker.does == "sign in"
    return forms if (name or given & own) and (explained or joins) and not dated else []


def _leaves_draft(step: StepContext, forms: list[Form]) -> bool:
    """While a booking is being made, "change the time" and "cancel that" are about that one."""
    form, wanted, text = step.form, forms[0], normalise(step.parse.text)
    if form in forms or (step.asked_slot and step.asked_slot.type == "text"):
        return False
    is_whole = form.does == "book" and step.draft.read_back and not step.withholding
    if wanted.does == "move" and is_whole:
        return bool(search(patterns.MADE_BEFORE, text))
    if wanted.does in ("move", "cancel") and not form.is_errand:
        return names_a_booking(text, words_for(step, step.knowledge.forms[wanted.diary])[0])
    if wanted.does == "cancel" and form.does == "move":
        chosen = step.search.chosen
        return backing_out.means_the_booking(step, form, chosen.values if chosen else {})
    if wanted.does == "cancel":
        return len(content_words(text)) > 1 or bool(search(r"\b(?:it|just)\b", text))
    lost = step.visit.question is not None and step.visit.question.kind == "heard right"
    if form.does == "move" and wanted.does == "book":  # "book me in on Friday" goes on with it
        return lost or bool(search(patterns.ONE_MORE, text))
    tells_which = wanted.does == "check in" and search(r"\balready\b", text)
    if form.is_errand and (wanted.does == "find" or tells_which):  # every errand finds it first
        return bool(search(patterns.ANOTHER_ERRAND, text))
    return True


def _has_an_answer(step: StepContext) -> bool:
    """ "Can I book for my child?" may be one of the operator's questions."""
    if not step.parse.has(Act.QUESTION) or step.parse.has(Act.WISH, Act.REPORT):
        topics = step.knowledge.topics
        if not (topics and topics.is_verbatim(step.parse.text)):
            return False
    found = answering.find(step, step.parse)[0]
    own = names_a_booking(normalise(step.parse.text), ())
    return len(found) == 1 and isinstance(found[0], Answer) and not own


def _replies(step: StepContext) -> bool:
    question, parse = step.visit.question, step.parse
    kind = question.kind if question else ""
    if kind == "which booking":
        return _picks_booking(step)
    if kind == "heard right":
        return _mends_facts(step)
    if kind == "confirm" and parse.has(*ASKING) and asks_about_it(parse.text):
        advance(step)
        return True
    if kind == "confirm" and step.form.cancels and _may_be_a_reason(step):
        confirming.freeze(step)
        steering.ask_to_cancel(step)
        return True
    if kind == "confirm" and step.form.is_errand and not step.form.schedules:
        if assent(parse) != "no" or step.meant().has_values or step.meant().named:
            return False
        steering.call_off(step)
        return True
    may_tell = step.search.chosen or (step.form.does == "move" and not step.meant().has_values)
    if may_tell and any(form.does == "find" for form in forms_asked_for(step, parse)):
        tell_booking(step)
        resume(step)
        return True
    # In "never mind, I'll check my diary" the remark chooses no health check.
    if parse.does(Act.CANCEL) and not parse.has(Act.YES) and steering.steers(step):
        return True
    slot = step.asked_slot
    if slot and slot.choices_file and parse.has(Act.PERSON):  # "someone in recruitment"
        understood = understand(parse.text, step.context())
        if any(given.slot == slot and given.options for given in understood.given):
            take(step, understood)
            advance(step)
            return True
    if slot and slot.personal and slot.required and search(patterns.CANNOT_TELL, parse.text):
        if step.meant().has_values:
            return False
        steering.give_way(step, "could not give a value")
        return True
    if not (step.form.schedules and heeded(parse).allows):
        return False
    if wishing.resizes(step) or wishing.hears(step) or _takes_name_early(step):
        step.visit = replace(step.visit, misses=0)
        advance(step)
        return True
    return False


def _may_be_a_reason(step: StepContext) -> bool:
    """Whatever is said in place of a yes may be why they would keep the booking after all."""
    parse, understood = step.parse, step.meant()
    if understood.has_values or understood.named or search(patterns.CANCEL, parse.text):
        return False
    return parse.only(Act.ASIDE, Act.REPORT, Act.WISH, beside=(Act.UNSURE,))


def _takes_name_early(step: StepContext) -> bool:
    timing = step.asked_slot in (step.form.day, step.form.time) and not step.meant().has_values
    name = wishing.bare_name(step, step.form, step.parse.text) if timing else {}
    put(step, {**name, **step.draft.values})
    return bool(name)


def _picks_booking(step: StepContext) -> bool:
    found, text = step.search.found, step.parse.text
    index = picks.by_place(normalise(text), len(found))
    if index is None:
        index = picks.by_description(normalise(text), finding.described(step, found))
    meant = finding.pointed_at(step, text) if index is None else found[index : index + 1]
    if len(meant) != 1:
        return False
    finding.choose(step, meant[0])
    advance(step)
    return True


def _mends_facts(step: StepContext) -> bool:
    """Nothing was found, and the visitor has been told what was heard."""
    parse, form = step.parse, step.form
    if parse.has(*ASKING, Act.PERSON, Act.CANCEL, Act.GOODBYE) or WITHDRAWING.open(parse.text):
        return False
    if leans_yes(parse) and not step.meant().has_values:
        advance(step)
    elif is_only_assent(parse):
        step.ask(Question("change", step.wording.what_to_change))
    elif step.meant().has_values or step.meant().named:
        step.visit = replace(step.visit, question=Question("change", step.wording.what_to_change))
        return False
    else:
        names = [name for name in form.find_by if form.slot(name).type == "name"]
        understood = understand(parse.text, step.context(names[0] if names else ""))
        if not any(given.options for given in understood.given):
            return False
        take(step, understood)
        advance(step)
    return True
