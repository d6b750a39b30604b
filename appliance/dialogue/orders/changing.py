"""Opens the order if need be, carries out a turn's wishes on it, and goes on from there."""

from dataclasses import replace

from appliance.core.order_keys import ITEMS
from appliance.dialogue.forms.advancing import advance
from appliance.dialogue.forms.filling import take
from appliance.dialogue.forms.form_turns import keep_leftovers, open_draft
from appliance.dialogue.orders import prompting
from appliance.dialogue.orders.wishes import Wished, untaken, wished
from appliance.dialogue.step_context import StepContext
from appliance.language.en import patterns
from appliance.language.en.assent import leans_yes
from appliance.language.en.phrases import REFUSING
from appliance.language.en.text import search
from appliance.language.parse import Act, Parse


def take_wishes(step: StepContext, parse: Parse, found: Wished | None = None) -> None:
    found, question = found or wished(step, parse), step.visit.question
    open_draft(step, step.menu_settings.form, parse)
    before, editor = step.order.lines, prompting.editor(step)
    asked_if_all = question and question.heard and question.text == step.order_wording.is_that_all
    editor.agreeing = leans_yes(parse)
    editor.refusing = bool(asked_if_all) and REFUSING.open(parse.text)
    editor.take_all(found.wants)
    step.raised, step.visit = None, replace(step.visit, spoken_of=None, misses=0)
    prompting.adopt(step, editor)
    take(step, found.slots)
    keep_leftovers(step, replace(found.slots, leftovers=untaken(step, found)))
    if not set(before) <= set(step.order.lines):
        step.routed = replace(step.routed, corrected=(*step.routed.corrected, ITEMS))
    # A change in reply to "what name?" is told at once, and not after the last slot.
    reopened = question and question.slot and step.order.lines != before
    if is_finished(parse) or reopened:
        step.order = replace(step.order, closed=not reopened)
    advance(step)


def is_finished(parse: Parse) -> bool:
    return parse.has(Act.FINISHED) or bool(search(patterns.NOTHING_MORE, parse.text))


def close_order(step: StepContext, read_again: bool) -> None:
    step.order = replace(step.order, closed=True, doubted=step.order.doubted or read_again)
    advance(step)
