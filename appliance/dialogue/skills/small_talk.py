"""Greetings, thanks and the like. With no answers or forms, the model or the fallback gets them."""

from appliance.dialogue.forms.advancing import resume
from appliance.dialogue.step_context import StepContext
from appliance.language.en.assent import is_only_assent, leans_yes
from appliance.language.en.skills.telling import SKILL_NAMES
from appliance.language.en.spoken import listed
from appliance.language.en.text import search
from appliance.language.parse import Act
from appliance.settings import Settings
from appliance.settings.skills import SKILLS
from appliance.settings.template import fill


def small_talk(step: StepContext) -> bool:
    agent, wording, parse = step.settings.agent, step.wording, step.parse
    own_words, question = step.settings.has_own_words, step.visit.question
    chatty = step.settings.chats and not step.visit.drafts and len(parse.text.split()) > 2
    greets = parse.only(Act.GREETING, beside=() if chatty else (Act.ASIDE,))
    if greets and (own_words or agent.greeting):
        if step.visit.drafts and not step.visit.lapsed:
            resume(step)
        else:
            step.say(agent.greeting or wording.hello)
            step.clear_question()
        return True
    if (
        parse.does(Act.ABILITIES)
        and not parse.has(Act.REPORT)
        and (own_words or agent.abilities or step.settings.skills_on)
    ):
        step.say(abilities(step.settings, step.knowledge.examples))
    elif not own_words or step.visit.drafts:
        return False
    elif parse.only(Act.THANKS, beside=(Act.YES,)):
        step.say(wording.welcome)
    elif question and leans_yes(parse) and is_only_assent(parse):
        step.ask(question)
        return True
    elif step.settings.chats or agent.unmatched:
        return False
    elif _agrees_to_nothing(step):
        step.say(wording.nothing_open)
    elif is_only_assent(parse) or parse.only(Act.WAIT, Act.CANCEL, beside=(Act.YES, Act.NO)):
        step.say(wording.okay)
    else:
        return False
    if not step.visit.drafts:
        step.clear_question()
    resume(step)
    return True


def _agrees_to_nothing(step: StepContext) -> bool:
    """After a restart, "okay" in reply would sound as if what was read back had been accepted."""
    parse, visit = step.parse, step.visit
    own = step.wording.model_fields_set
    if visit.committed_form or ("okay" in own and "nothing_open" not in own):
        return False
    # "Okay" and "great" may only acknowledge what was just said.
    agrees = not visit.last_said or search(r"\b(?:yes|yeah|yep|correct)\b", parse.text)
    return parse.only(Act.YES) and bool(agrees)


def abilities(settings: Settings, examples: tuple[str, ...]) -> str:
    sentences = " ".join(e if e[-1] in ".?!" else f"{e}." for e in examples)
    said = [fill(settings.wording.examples, examples=sentences)] * bool(
        examples or not settings.skills_on
    )
    if on := [SKILL_NAMES.get(skill, skill) for skill in SKILLS if skill in settings.skills_on]:
        said.append(fill(settings.skills.wording.abilities, skills=listed(on, "and")))
    return settings.agent.abilities or " ".join(said)
