"""What a turn does, apart from any value in it: yes, no, cancel, goodbye and the like.

These are lists of words and not likenesses of meaning: "yes" and "yes, but" embed alike.
"""

import re
from collections.abc import Iterable
from typing import Literal

from appliance.language.en.text import search, words

_PADDING = (
    r"(?:um+|uh+|er+m?|hm+|oh|ah|well|so|and|then|now|just|please|actually|sorry|okay|ok|"
    r"alright|thanks|thank you|very much|so much|a lot)"
)
_YES = (
    r"(?:yes|yeah|yea|yay|yah|yep|yup|aye|sure|okay|ok|alright|all right|absolutely|definitely|"
    r"certainly|exactly|indeed|of course|affirmative|spot on|"
    r"(?:i )?confirm(?:ed)?(?: it| that)?|"
    r"(?:(?:that|it|this|everything)(?:'s| is|'ll be| will be| would be)? |thats )?"
    r"(?:(?:sounds|looks) )?(?:all |exactly |absolutely |very )?"
    r"(?:right|correct|fine|good|great|perfect|lovely|okay|ok|wonderful|excellent)(?: to me)?|"
    r"that's it|it is|that is|that works(?: for me)?|you got it|you've got it|go ahead|go for it|"
    r"(?:let's )?do (?:it|that)|please do|i do|i would|we do|"
    r"(?:(?:you can|would you|could you|can you) )?(?:please )?(?:book|order|send|place|submit) "
    r"(?:it|that|the \w+)(?: for (?:me|us))?)"
)
_POLITE = (
    r"(?:oh|ah|and|then|please|thanks|thank you|very much|so much|a lot|cheers|"
    r"that's all|(?:good ?)?bye)"
)
_NO = (
    r"(?:no|nope|nah|negative|not (?:really|quite|yet|exactly|at all|now)|(?:absolutely|definitely|"
    r"certainly|of course) not|i don't(?: think so)?|we don't|(?:(?:that|it)(?:'s| is) )?"
    r"(?:wrong|incorrect|not (?:right|correct|it))|(?:that|it) isn't(?: right| correct)?|it's not)"
)
_HEDGE = (
    r"\b(?:maybe|perhaps|probably|possibly|i guess|i think|i suppose|i believe|not sure|"
    r"don't know|dunno|kind of|sort of|more or less|almost|nearly|might|hm+|whatever|unsure)\b"
)
_ASKING = (
    r"(?:(?:can|could|would|will|may|shall) (?:you|we|i) |let's |i(?:'d like| want| need) to )"
)
_PERSON = (
    r"(?:(?:real |live |actual )?(?:human(?: being)?|person)|some(?:one|body)(?: else| real)?|"
    r"any(?:one|body)|operator|manager|supervisor|representative|receptionist|agent|employee|"
    r"(?:member of )?staff(?: member)?)"
)


def _is_only(pattern: str, text: str, padding: str = _PADDING) -> bool:
    said = " ".join(words(text)) + " "
    if len(said) > 120:
        return False
    return bool(re.fullmatch(rf"(?:{padding} )*(?:(?:{pattern}) (?:{padding} )*+){{1,5}}", said))


def assent(text: str) -> Literal["yes", "no", "doubtful"] | None:
    """A yes is clear only when there is nothing else in the turn."""
    if _is_only(_YES, text, _POLITE):
        return (
            "doubtful" if "?" in text and not search(r"\b(?:would|could|can) you", text) else "yes"
        )
    if search(_HEDGE, text) and not _is_only(_NO, text):
        return "doubtful"
    said = " ".join(words(text))
    if re.match(rf"(?:{_PADDING} )*{_NO}\b(?! problem| worries)", said):
        return "no"
    if re.match(rf"(?:{_PADDING} )*(?:{_YES}|uh huh|mm+ ?hm+|mhm)\b", said):
        return "doubtful"
    return None


def leans_yes(text: str) -> bool:
    """Enough of a yes for a question that commits nothing."""
    starts = re.match(rf"(?:{_PADDING} )*(?:{_YES}|uh huh|mm+ ?hm+|mhm)\b", " ".join(words(text)))
    return bool(starts) and not search(rf"{_HEDGE}|\b(?:no|not|but)\b", text)


def is_only_assent(text: str) -> bool:
    return _is_only(f"{_YES}|{_NO}|uh huh|mm+ ?hm+|i see|got it|cool", text)


def is_greeting(text: str) -> bool:
    hello = r"(?:hello|hi|hey|hiya|howdy)(?: there)?|good (?:morning|afternoon|evening|day)"
    return _is_only(f"{hello}|excuse me", text)


def is_thanks(text: str) -> bool:
    thanks = r"(?:many )?thanks|thank you|cheers|much appreciated"
    return _is_only(thanks, text, rf"(?:{_PADDING}|great|perfect|lovely|for (?:your|the) help)")


def is_goodbye(text: str) -> bool:
    bye = (
        r"(?:good ?)?bye(?: for now)?|good night|see (?:you|ya)(?: later| soon| then)?|"
        r"have a (?:good|nice|great) \w+|i(?: have| need|'ve got| got) to go|farewell"
    )
    return _is_only(bye, text, rf"(?:{_PADDING}|no|great|perfect|that's all|for (?:your|the) help)")


def is_finished(text: str) -> bool:
    """Ends the visit when nothing is open."""
    finished = r"that(?:'s| is|'ll be| will be) (?:all|everything)|nothing else|i'm (?:all )?done"
    return _is_only(finished, text, rf"(?:{_PADDING}|no|for now|for today)")


def asks_abilities(text: str) -> bool:
    return _is_only(
        r"help(?: me)?|what (?:else )?(?:can|do) you (?:do|help(?: me)? with)(?: for me)?|"
        r"what can i (?:ask|say|do)(?: you| here)?|how (?:can you help(?: me)?|does this work)|"
        r"what are you (?:able to do|for)",
        text,
        rf"(?:{_PADDING}|hi|hello)",
    )


def asks_repeat(text: str) -> bool:
    return _is_only(
        rf"{_ASKING}?(?:please )?(?:(?:say|read) (?:that|it) (?:back )?(?:again|1 more time)|"
        r"repeat(?: that| it| yourself| the question)?(?: again)?)|come again|pardon(?: me)?|"
        r"what did you (?:just )?say|what was that|i didn't (?:hear|catch) (?:that|you)",
        text,
    )


def asks_to_wait(text: str) -> bool:
    return _is_only(
        r"(?:wait|hold on|hang on|stop|hold it|not yet|let me (?:think|check|see|ask)(?: \w+){0,3}|"
        r"(?:give me )?(?:a|1) (?:moment|minute|2nd|sec))",
        text,
        rf"(?:{_PADDING}|no|yes|yeah|but)",
    )


def remark(text: str) -> Literal["", "assent", "stop"]:
    """Whether it is no more than "okay", or than "wait"."""
    if asks_to_wait(text):
        return "stop"
    return "assent" if is_only_assent(text) and assent(text) != "no" else ""


def asks_to_go_on(text: str) -> bool:
    return _is_only(
        rf"{_ASKING}?(?:go on|continue|carry on|resume|(?:go |get )?back to (?:the|my) \w+)|"
        r"where were we|i'm (?:back|ready)|ready",
        text,
    )


def cancels(text: str, form: str = "") -> bool:
    thing = (
        r"(?:it|that|this|everything|(?:the|my|this|that|our) (?:whole )?"
        rf"(?:booking|thing|order|reservation|request|table|{re.escape(form.lower())}))"
    )
    return _is_only(
        rf"{_ASKING}?(?:please )?(?:cancel|forget(?: about)?|scrap|abort|undo|drop)"
        rf"(?: {thing})?(?: all)?|"
        rf"never ?mind(?: {thing})?|call it off|quit|leave it|don't bother|"
        rf"(?:i )?(?:don't|do not) (?:want|need|book|order|send|do) "
        rf"(?:{thing}|to \w+|anything|a table)"
        r"(?: any ?more| after all)?",
        text,
        rf"(?:{_PADDING}|no|wait|stop|yes|you know what|i(?:'ve)? changed my mind|(?:good ?)?bye)",
    )


def may_cancel(text: str) -> bool:
    """Speaks of calling it off, among other words."""
    return bool(search(r"\b(?:cancel|call (?:it|that) off|changed my mind|forget it|undo)\b", text))


def starts_over(text: str) -> bool:
    return _is_only(
        rf"{_ASKING}?(?:just |please )?(?:(?:start|begin)(?: it| this| the \w+)? (?:all )?"
        r"(?:over(?: again)?|again|afresh|from (?:scratch|the \w+))|restart)",
        text,
        rf"(?:{_PADDING}|no|wait|(?:that's|it's) (?:all )?wrong|"
        r"(?:cancel|scrap|forget) (?:it|that))",
    )


def skips(text: str) -> bool:
    return _is_only(
        r"no|nope|none|nothing|skip(?: it| that)?|no preference|(?:it )?doesn't matter|"
        r"i don't (?:mind|care|know|have (?:1|any))|i'd rather not(?: say)?|that's (?:all|it)",
        text,
    )


def asks_for_person(text: str) -> bool:
    wanted = (
        rf"\b(?:(?:speak|talk|chat)(?:ing)? (?:to|with)|(?:connect|transfer|put) me (?:through )?"
        rf"(?:to|with)) (?:an? |the |your )?{_PERSON}\b|"
        rf"\b(?:get(?: me)?|give me|need|want|like|call|fetch|see|is there) (?:an? |the |your )?"
        rf"{_PERSON}(?: please| here| there| now| to help(?: me)?| i can \w+ to)*\W*$"
    )
    refused = search(r"\b(?:don't|do not|no) (?:need|want)", text)
    return not refused and bool(search(wanted, text) or _is_only(f"(?:a )?{_PERSON}", text))


def is_frustrated(text: str) -> bool:
    return bool(
        search(
            r"\b(?:fuck\w*|shit\w*|bullshit|damn(?:it|ed)?|dammit|goddamn\w*|crap|wtf|bloody hell|"
            r"piss(?:ed)? off|for (?:god|christ|goodness)'?s? sake|useless|ridiculous|stupid|idiot|"
            r"frustrat\w+|annoy(?:ed|ing)|fed up|i give up|waste of (?:my )?time|"
            r"i'm (?:so |getting )?angry|"
            r"(?:you're|you are) not (?:listening|helping|understanding)|"
            r"you (?:aren't|never) listen\w*|"
            r"you don't (?:understand|listen)|"
            r"this (?:isn't|is not) (?:working|helping)|how many times)\b",
            text,
        )
    )


def disputes(text: str) -> bool:
    return bool(
        search(
            r"\b(?:(?:not|isn't) what i (?:said|asked|ordered|wanted|booked|told)|"
            r"i (?:never|didn't|did not) (?:say|said|ask|order|book|agree|confirm)\w*|"
            r"you(?:'ve| have)? got (?:it|that|everything) (?:all )?wrong|"
            r"(?:all|completely|totally|still) wrong)\b",
            text,
        )
    )


def is_question(text: str) -> bool:
    """Asks for a fact. "How about Friday?" and "can I have tea?" are offers and requests."""
    said = re.sub(
        rf"^(?:(?:{_PADDING}|wait|but|yes|no|1st|by the way|hang on|hold on) )*",
        "",
        " ".join(words(text)),
    )
    return bool(
        re.match(
            r"(?!(?:what|how)(?:'s)? (?:about|if)\b)(?:wh(?:at|en|ere|ich|o|y)(?:'s)?|"
            r"how|is|are|does|"
            r"do (?:you|i|we)|will (?:you|there)|have you|(?:can|could) you tell)\b",
            said,
        )
    )


def asks_what_was_said(text: str) -> bool:
    asks = (
        rf"^(?:(?:{_PADDING}|wait)\W+)*(?:(?:what|which) (?:\w+ )?)?(?:(?:is|was) that|"
        r"did (?:you|i) (?:just )?(?:say|get|put|give)|have you got down)\b"
    )
    return bool(search(asks, text)) and not search(r"\b(?:make|change|instead|want|not)\b", text)


def declines(text: str, verbs: Iterable[str]) -> bool:
    """The whole turn is "don't cancel the timer" or "I don't want to book", for those verbs."""
    wanted = "|".join(map(re.escape, ("want", "need", *verbs)))
    refusal = rf"^(?:(?:{_PADDING}|no)\W+)*(?:i |we )?(?:don't|do not) (?:{wanted})\b"
    return bool(search(rf"{refusal}(?: (?!(?:but|just|so|i|we)\b)\w+){{0,6}}\W*$", text))


def picks(text: str, count: int) -> int | None:
    """Which of some options "the second one" means."""
    for index, pattern in (
        (0, "1st|former|earlier"),
        (1, "2nd|other"),
        (2, "3rd"),
        (count - 1, "last|latter|later"),
    ):
        padding = rf"(?:{_PADDING}|i meant?|i'll take|yes)"
        if index < count and _is_only(rf"(?:the )?(?:{pattern})(?: 1| option)?", text, padding):
            return index
    return None
