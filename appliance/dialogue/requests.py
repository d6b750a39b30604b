"""Turns that are about the last reply itself, and so need no new one."""

from appliance.dialogue.state import Visit
from appliance.language.en.phrases import GOING_ON, REFUSING
from appliance.language.parse import SUBSTANCE, Act, Parse


def about_reply(visit: Visit, parse: Parse) -> Act | None:
    """GO_ON, REPEAT, LOUDER or QUIETER, if that is all that the turn asks."""
    if parse.has(*SUBSTANCE, Act.CANCEL, Act.DISPUTE) or (visit.lapsed and visit.personal):
        return None
    for act in (Act.LOUDER, Act.QUIETER, Act.REPEAT, Act.GO_ON):
        if parse.sure_of(act, 0.5) and not (act is Act.GO_ON and _confirms(visit, parse)):
            return act
    # "Go ahead" agrees to a question, and otherwise asks for the rest.
    ahead = parse.only(Act.YES) and GOING_ON.found_in(parse.text)
    return Act.GO_ON if ahead and not _confirms(visit, parse) else None


def _confirms(visit: Visit, parse: Parse) -> bool:
    read_back = visit.drafts[-1].read_back if visit.drafts else None
    return parse.has(Act.YES) and bool(read_back and read_back.heard and not read_back.frozen)


def wants_silence(text: str, asked: bool) -> bool:
    """For a lone stop word. "No" is one over a statement, and an answer to a question."""
    return not (asked and REFUSING.found_in(text))
