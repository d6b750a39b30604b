"""Greetings, thanks and the like. With no answers or forms, the model or the fallback gets them."""

from appliance.dialogue.forms.advancing import resume
from appliance.dialogue.move import Move
from appliance.language.en.assent import is_only_assent, leans_yes
from appliance.language.parse import Act
from appliance.settings import Settings
from appliance.settings.template import fill


def small_talk(move: Move) -> bool:
    agent, wording, parse = move.settings.agent, move.wording, move.parse
    own_words, question = move.settings.matches_meaning, move.visit.question
    chatty = move.settings.chats and not move.visit.drafts and len(parse.text.split()) > 2
    greets = parse.only(Act.GREETING, beside=() if chatty else (Act.ASIDE,))
    if greets and (own_words or agent.greeting):
        if move.visit.drafts and not move.visit.lapsed:
            resume(move)
        else:
            move.say(agent.greeting or wording.hello)
            move.note(question=None)
        return True
    if parse.does(Act.ABILITIES) and not parse.has(Act.REPORT) and (own_words or agent.abilities):
        move.say(abilities(move.settings, move.knowledge.examples))
    elif not own_words or move.visit.drafts:
        return False
    elif parse.only(Act.THANKS, beside=(Act.YES,)):
        move.say(wording.welcome)
    elif question and leans_yes(parse) and is_only_assent(parse):
        move.ask(question)
        return True
    elif move.settings.chats or agent.unmatched:
        return False
    elif is_only_assent(parse) or parse.only(Act.WAIT, Act.CANCEL, beside=(Act.YES, Act.NO)):
        move.say(wording.okay)
    else:
        return False
    if not move.visit.drafts:
        move.note(question=None)
    resume(move)
    return True


def abilities(settings: Settings, examples: tuple[str, ...]) -> str:
    sentences = " ".join(e if e[-1] in ".?!" else f"{e}." for e in examples)
    return settings.agent.abilities or fill(settings.wording.examples, examples=sentences)
