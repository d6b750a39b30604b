"""Gives the language model only what it can know. The rest gets an honest fixed sentence."""

from datetime import date

from appliance.dialogue.step_context import StepContext
from appliance.language.en import patterns
from appliance.language.en.phrases import OF_THE_CLOCK
from appliance.language.en.spoken import spoken_date, spoken_time
from appliance.language.en.text import blank_all, content_words, normalise, search
from appliance.language.en.values.dates import find_dates
from appliance.language.en.values.sums import find_sum
from appliance.language.parse import Scope
from appliance.settings import Settings
from appliance.settings.template import fill


def fixed_reply(step: StepContext) -> str:
    """Empty where the model may answer."""
    wording, text = step.wording, normalise(step.parse.text)
    if result := find_sum(text):
        return fill(wording.sum_is, result=result)
    return {
        Scope.GENERAL: "",
        Scope.ACTION: wording.cannot_act,
        Scope.HERE: wording.unknown_here,
        Scope.NOW: wording.unknown_now,
        Scope.CLOCK: _from_the_clock(step, text) or wording.dont_know,
        Scope.MINE: wording.unknown_yours,
        Scope.HEALTH: wording.no_advice,
        Scope.PRIVACY: what_is_kept(step.settings),
        Scope.SUM: wording.no_sums,
    }[step.parse.scope]


def _from_the_clock(step: StepContext, text: str) -> str:
    """Only a plain question: any further word may change it, as in "the time in Tokyo"."""
    today = step.now.date()
    days = list(find_dates(text, today))
    text = blank_all(text, days)
    options = [option for found in days for option in found.options]
    if not all(word.strip("'") in OF_THE_CLOCK for word in content_words(text)):
        return ""
    if search(patterns.THE_TIME, text):
        return "" if days else fill(step.wording.it_is, value=spoken_time(f"{step.now:%H:%M}"))
    if not search(patterns.THE_DATE, text) or len(options) != len(days) or len(days) > 1:
        return ""
    day = date.fromisoformat(str(options[0])) if options else today
    return fill(step.wording.it_is, value=spoken_date(day, today))


def what_is_kept(settings: Settings) -> str:
    journal, wording = settings.journal, settings.wording
    days = f"{journal.keep_days:g}"
    kept = [wording.keeps_words] * journal.transcripts + [wording.keeps_sound] * journal.audio
    said = [fill(sentence, days=days) for sentence in kept] or [wording.keeps_nothing]
    if any(settings.binding(form) for form in settings.every_form):
        said.append(wording.keeps_forms)
    sends = any(action.url for action in settings.actions.values())
    if sends or (settings.chats and settings.llm.url):
        said.append(wording.sends_words)
    return " ".join(said)
