"""The verbs that tell what a visitor wants done about a booking or a visit.

To a sentence encoder, making, moving and cancelling an appointment are nearly one thing, and so are
signing in and signing out. So a verb decides where there is one, and otherwise `EXAMPLES` do.
"""

import re
import tomllib
from collections.abc import Iterable, Sequence
from importlib import resources
from typing import cast

from appliance.language.en.party_size import (
    NEWCOMERS,
    THE_REST_COME,
    changes_the_party,
    new_size,
    party_change,
    without_newcomers,
)
from appliance.language.en.text import search
from appliance.language.en.values.almanac import MONTH, WEEKDAY
from appliance.language.en.values.heads import RELATION
from appliance.language.en.values.lengths import UNIT
from appliance.settings.forms import Errand

_ARRIVAL: tuple[Errand, ...] = ("check in", "sign in")
_KINDS: dict[str, tuple[Errand, ...]] = {"arrive": _ARRIVAL, "leave": ("sign out",), "other": ()}
EXAMPLES: dict[tuple[Errand, ...], list[str]] = {
    _KINDS.get(kind, (cast(Errand, kind),)): sentences
    for kind, sentences in tomllib.loads(
        (resources.files(__package__) / "errands.toml").read_text("utf-8")
    ).items()
}

_NOUNS = ("appointment", "appt", "booking", "reservation", "slot")
_WHEN = (
    rf"(?:{WEEKDAY}|{MONTH}\b|\d|today|tomorrow|tonight|morning|afternoon|evening|noon|half|"
    r"quarter|week|later|earlier|sooner|earliest|another|different)"
)
_ME = r"(?:(?:me|us|myself|him|her|them|my \w+) )?"
_I_AM = r"\b(?:i'm|i am|we're|we are)"
_FEW_WORDS = r"(?:[\w':]+ ){0,3}?"
# {one} stands for the words for a booking, and {who} for those with whom it is made.
_MINE = rf"(?:my|our|his|her|\w\w\w+(?<!what)(?<!when)'s) {_FEW_WORDS}{{one}}"
_IT = (
    rf"(?:{_FEW_WORDS}{{one}}|(?:it|that|this|them|mine)\b|"
    rf"(?:(?:my|the|from|to|for) )*{_WHEN}|the (?:time|day|date)\b)"
)
_A_VISIT = r"(?:{one}|meeting|interview|visit|session|\d\d?(?::| oclock| \d0))"
_ALONE = r"(?:\W*$|,| please| instead| altogether| then)"

_MOVING = (
    r"\b(?<!')(?:re ?(?:schedul|arrang|book)|postpon)",
    rf"\b(?:mov|chang|switch|swap|shift|push|amend|alter|delay)(?:e|ing)? (?:back |forward )?{_IT}",
    rf"\b(?:bring|put) {_IT} (?:forward|back)\b|\bmove{_ALONE}",
    r"\bcome (?:in )?(?:on )?(?:another|a different) (?:day|time)",
    rf"{_MINE}.*\b(?:earlier|sooner|later|(?:different|another) (?:day|time)|moved|changed)\b",
)
# Inside a form, these are about the booking that is being made.
_ADJUSTING = (
    rf"\b(?:come|make it) (?:in )?{_FEW_WORDS}(?:earlier|later)\b(?! (?:today|this|in|on in))",
    rf"\bmake (?:it|that) {_FEW_WORDS}instead\b|\bneed a (?:bigger|larger|smaller) {{one}}",
)
_CANCELLING = (
    rf"\b(?:cancel+(?:ing)?|call off)(?: {_IT}|{_ALONE})|\bcall {_IT} off",
    r"(?:^|\ba )cancellation(?:,? please)?\W*$",
    rf"\b(?:delete|drop|scrap|remove|rid of|give up) {_MINE}|\btake me off\b",
    rf"\bscrap {_WHEN}\S* {_FEW_WORDS}{{one}}",
    rf"\b(?:don't|no longer|won't) (?:be )?(?:need|want)(?:ing)? "
    rf"(?:my|the|that) {_FEW_WORDS}{{one}}",
)
_KEEPING = (
    r"(?<!can't )(?<!cannot )(?<!not )(?<!n't )(?<!able to )(?<!longer )"
    r"\b(?:keep(?:ing)?|leave(?= (?:it|things|that|my)\b)|stick (?:with|to)|stay with)\b|"
    r"\bcan (?:make it|come)(?: after all| now|\W*$)|"
    r"(?<!n't )(?<!not )\b(?:(?:want|like|going) to come|(?:am|are|i'm|we're|be) coming|"
    r"(?:i'll|we'll|will) (?:come|be there))(?: after all| anyway)|"
    r"\bstill (?:coming|(?:want|need) (?:it|my|the))|"
    r"\bas (?:it|they|things) (?:is|are|stands?)\b|\bchanged my mind\b|"
    r"\b(?:don't|do not|not|no need)(?: want| need| bother| going)?(?: to)? "
    r"(?:mov|chang|cancel|re ?schedul)|"
    rf"\b(?:don't|do not|no longer) (?:want|need) {_FEW_WORDS}(?:moved|changed|cancel+ed)"
)
_UNDOING = (
    r"\b(?:undo|revert|reinstate|un-?cancel|changed my mind|didn't mean to|"
    r"(?:as|how|where|what|the way) (?:it|they|things) (?:was|were)|"
    r"(?:the|my) (?:original|old (?:1|time|day|slot))|(?:put|move|change|have|want) it back\W*$)"
)
_SCRAP = r"\b(?:cancel+(?:ing)?|scrap|scratch|forget|call (?:\w+ )?off|never ?mind)\b"
_THE_ERRAND = r"\b(?:the|that|this|my) (?:move|change|re ?schedul\w*|cancellation|request|new)\b"
_ENDING = (
    rf"\b(?:cancel+(?:ing)?|call off|delete|remove|(?:don't|no longer) (?:need|want)) {_MINE}",
    r"\bcancel+(?:ing)? (?:the (?:whole )?{one}|(?:it )?(?:altogether|completely|entirely))",
)
_CONTENT = (
    r"\b(?:keep|leave|stick|stay|original|as it|fine|happy|suits|moved|changed(?! my)|"
    r"(?:not|don't) cancel)"
)
_NOT_COMING = (
    r"\b(?:can't|cannot|can no longer|(?:won't|not going to|not) be able to|unable to|won't) "
    rf"(?:(?:make|keep|do|get to) {_IT}|come\b|attend)|\bwon't be (?:coming|there)",
    rf"{_MINE}.*\b(?:no good|clash|doesn't (?:work|suit)|no longer (?:works|suits))",
)
_UNFITTING = (
    r"\b(?:the wrong (?:day|date|time|night)|by mistake|dropped out|(?:more|fewer|less) of us|"
    r"(?:we|there)(?:'ll be| will be|'re| are)(?: now| only)? \d+|\d+ of us now|"
    r"(?:don't|no longer|won't) (?:be )?need)"
)
_LEAVING = (
    rf"\b(?:sign|check|clock|log)(?:ing)? {_ME}(?:out|off)\b",
    rf"(?:{_I_AM}|^|,) ?(?:just |now |about to |all )?(?:leaving|leave\W*$|"
    r"heading (?:out|off|home)|(?:off|going)(?=\W*$| now| home|,| for the)|on (?:my|our) way out)",
    rf"(?:{_I_AM} (?:all )?|\ball |\bthat's me )(?:done|finished)\b|\btime (?:for me )?to go\b",
    r"\b(?:i|we)'ll (?:be|get) (?:off|going|on (?:my|our) way)\b",
    r"\b(?:meeting|interview|visit)(?:'s| is| has) (?:over|done|finished|ended)",
    r"\bfinished (?:my|our|the) (?:meeting|interview|visit)|\w leaving\W*$",
)
_ARRIVING = (
    rf"\b(?:check|sign|clock)(?:ing)? {_ME}in\b|\b(?:checkin|signin)\b|\bbook {_ME}in for my\b",
    r"\b(?:i've|we've|i have|we have|just|has) arrived|\bexpecting (?:me|us)\b",
    rf"(?<!know ){_I_AM} here\W*$",
    rf"\b(?:here|come|came|in|late|early) for (?:my|our|his|her) {_FEW_WORDS}{_A_VISIT}",
    rf"\bhere (?:for {_FEW_WORDS}{_A_VISIT}|to (?:see|meet|visit)\b)",
    rf"\b(?:let|tell) (?:\w+ ){{1,3}}?(?:know )?(?:that )?(?:{_I_AM}|(?:\w+ ){{1,2}}is) "
    r"(?:here|downstairs|(?:in|at) (?:the )?(?:reception|lobby))",
)
_FINDING = (
    rf"\b(?:when|what (?:time|day|date)|which (?:day|\w+ is)|who)\b[\w' ]* {_MINE}|\bis my {{one}}",
    rf"\b(?:check|confirm|find|look up|forgot(?:ten)?|remember|remind me|lost)\b[\w' ]* {_MINE}",
    r"\b(?:do|have|did) (?:i|we) (?:still )?(?:have|got|book|make)\b[\w' ]*(?:{one}|booked)",
    r"\b(?:you've|you have|have you)(?: still)?(?: got)? (?:me|us) (?:down|booked)\b",
    r"\b(?:when|what (?:time|day)) (?:i|we)(?:'m|'re)? (?:booked|reserved|down for)\b",
    rf"(?:{_I_AM} still|\b(?:check|confirm|sure)\w* (?:that )?{_I_AM}) (?:down|booked|on for)\b",
    r"\b(?:am i|are we) (?:still )?(?:booked|due|down|seeing|(?:meant|supposed) to (?:come|be))",
    r"\b(?:if|whether|when) (?:i|we)(?:'ve got| have|'m| am|'re| are) [\w ]*(?:{one}|booked|due)",
    r"(?:{one}|booked|reserved).*\b"
    r"(?:(?:remember|forgot\w*|not sure|know) (?:when|what time|wh(?:at|ich) day|the time)|"
    r"(?:when|what time) (?:it is|is it|it's))",
)
_MADE = r"\b(?:i|we)(?:'ve| have| had)?(?: already)? (?:booked|reserved)\b"
_THAT_THEY_HAVE = r"(?:i|we)(?:'ve| have)?(?: already)? (?:got|have|made|booked)\b"
_HAVING_ONE = (
    r"(?:(?<!can )(?<!could )(?<!may )(?<!do )\b(?:i|we|s?he|my \w+)(?:'ve|'s)?(?: already)? "
    rf"(?:have got|have|has|got|had)|(?:^|, )got) (?:an?|my) {_FEW_WORDS}{_A_VISIT}",
    _MADE,
    rf"{_I_AM} (?:already )?(?:booked|due(?! an?\b| for)|seeing|meeting|visiting)\b",
    rf"^\W*(?:my )?{_A_VISIT} (?:is )?(?:at|with)\b",
)
_RATHER = r"\b(?:instead|rather|the wrong|(?:later|earlier|sooner|bigger|larger) (?:\w+ )?than)\b"
_BOOKING = (
    r"\b(?:book|schedule|reserve)\b(?! (?:of|is)\b)|\b(?:fit|squeeze) (?:me|us|him|her) in\b",
    r"\b(?:make|get|need|want|like|arrange|set up|(?:can|could|may) (?:i|we) have) (?:an?|another) "
    r"(?!different|earlier|later|bigger|larger|smaller)"
    rf"(?:{_FEW_WORDS}{{one}}|(?:new )?1\b(?! ?(?:oclock|pm|:)))",
    r"\b(?:(?:like|want|need|hoping) to|(?:can|could|may) (?:i|we|s?he)) see (?:an? |the )?{who}",
    r"\bdue (?:for )?an? {one}",
    rf"\b(?:can|could) (?:an? |the )?{{who}} see (?:me\b|him\b|her\b|{RELATION})",
    r"\b(?:looked at|checked over|seen to|be seen)\b",
)
_SEATING = (
    r"^(?!.*\b(?:booked|reserved|my table|our table))(?:.*\btable for\b|.*\bfor a table\b)",
)
_MAYBE_BOOKING = (
    rf"\b(?:have|after|got|for) (?:an?|another|any) {_FEW_WORDS}{{one}}",
    r"\b(?:any|next|1st|earliest|soonest|free|new) (?:available |free )?{one}|\bany cancellations",
    r"\bto see (?:an? |the )?{who}",
    r"\bwhen (?:can|could) (?:i|we) come\b|\b(?:the|your) (?:earliest|soonest)\b",
    r"\byou (?:fully |all )booked|\byou booked up",
    r"\basap\b|\bas soon as (?:possible|you can)",
)
# The surest first.
_VERBS: tuple[tuple[tuple[Errand, ...], tuple[str, ...]], ...] = (
    (("move",), _MOVING),
    (("cancel",), _CANCELLING),
    (("move", "cancel"), _NOT_COMING),
    (("sign out",), _LEAVING),
    (_ARRIVAL, _ARRIVING),
    (("find",), _FINDING),
)
_NOT_A_REQUEST = (
    r"\b(?:fees?|charged?|policy|penalty|cost|how much|how long|what (?:happens )?if|online|"
    r"website|app|by phone|over the phone|(?:do|must|should) (?:i|we|you|visitors) (?:\w+ )?"
    r"(?:need|have) to|do (?:i|we) need an?|without an?|what (?:do|should) i (?:need|bring)|"
    r"already \w+ed (?:in|out)|i'll (?:re)?book (?:again )?(?:later|when|another time))\b"
)
_DECLINED = r"\b(?:don't|do not|not|didn't|never|instead of|rather than)(?: want| need)?(?: to)? $"
_NOT_NOW = rf"\b(?:{WEEKDAY}|tomorrow|next|\d+(?:st|nd|rd|th)|could do|can do|possible)\b"
_NO_PAPERS = r"(?!'| (?:record|result|note|letter|certificate|history))"
_OF_THEIR_OWN = (
    r"\b(?:my|me|mine|(?<!you )(?<!fully )(?<!all )book(?:ed)?|"
    r"i'm|i've|i (?:am|have)|(?:am|have|did) i|instead|it)\b"
)
_NOT_WANTED = r"\b(?:don't|do not) (?:want|need) to\b"
_HAVING_NONE = r"\b(?:(?:haven't|not|didn't) (?:\w+ ){0,2}?|no )(?:book|reserv|appointment)"
_ONLY_WHEN_THEY_LEAVE = (
    r"^\W*(?:\w+,? )?(?:i|we)(?:'ll|'d|'ve| will| do)? (?:(?:have|need|got|want) to|must) "
    r"(?:leave|go|get away|be (?:out|gone|away|off|done|finished))(?: of here)? "
    r"(?:by|at|before|around) [\w: ]{1,20}(?:, \w+)?\W*$"
)
_OF_A_TIME = r"\b(?:mov|push|shift|delay|bring|postpon|re ?schedul|back\b|forward\b|till?\b|until)"
_A_LENGTH = rf"(?:(?:an?|half|couple of|\d+) )+{UNIT}\b"
_BY_A_SHIFT = rf"\b(?:(?:{_A_LENGTH} )*(?:forward|back|later|earlier|sooner)|same)\b[^,.]*"
_PUT_OFF = rf"\b(?:postpon|delay|mov|push|put)\w* (?:[\w']+ ){{0,3}}?({_A_LENGTH})(?! (?:on|from))"
_TO_A_NEW_TIME = (
    r"\b(?:to|till?|until|(?<!booked )(?<!appointment )(?<!booking )(?<!is )for|"
    r"(?<!'t )(?<!not )(?:(?<!able to )make (?:it|that)|(?<!to )(?:come(?: in)?|do|have|got))|"
    r"(?:how|what) about|(?:any|some)thing)"
    rf"(?: (?:on|at|the|next|this|an?|in|some ?time|time|bit|half an|hour|after|before))* "
    rf"(?={_WHEN}|same)"
)


def errands_in(
    text: str, things: Iterable[str], people: Iterable[str], alike: tuple[Errand, ...] | None
) -> list[tuple[Errand, ...]]:
    """What the normalised text may ask for, the surest first.

    `things` are further words for a booking, and `people` for those with whom one is made. `alike`
    is what the nearest examples want. It is None inside a form, where "I have a meeting at nine"
    announces no arrival.
    """
    if search(_NOT_A_REQUEST, text) or says_when_they_leave(text):
        return []
    one, who = _any_of((*_NOUNS, *things)), _any_of(("dr", "someone", "somebody", *people))

    def fits(patterns: tuple[str, ...]) -> bool:
        match = search("|".join(patterns).replace("{one}", one).replace("{who}", who), text)
        return match is not None and not search(_DECLINED, text[: match.start()])

    found = [errands for errands, patterns in _VERBS if fits(patterns)]
    if search(rf"{_SCRAP} {_THE_ERRAND}", text) and not search(rf"new {one}", text):
        return []
    resizes = (party_change(text)[0] and search(one, text)) or search(THE_REST_COME, text)
    joins = party_change(text)[0] and search(r"\bjoin(?:ing)? us\b", text)
    news = joins or new_size(text)[0] or (search(NEWCOMERS, text) and fits((_MINE,)))
    grows = news and alike is not None and not fits(_SEATING)
    if (resizes or grows) and not fits(_BOOKING):
        found.insert(0, ("move",))
    found += [("book",)] if fits(_BOOKING) or (fits(_SEATING) and not fits(_HAVING_ONE)) else []
    if (fits(_HAVING_ONE) and search(_RATHER, text)) or (alike is not None and fits(_ADJUSTING)):
        found.append(("move",))
    is_now = not search(_NOT_NOW, text)
    is_made = alike not in (("find",), ("move",), ("cancel",)) or search(_OF_THEIR_OWN, text)
    if has_none(text) and alike != ("book",):
        alike = None
    if alike == ("book",) and search(_MADE, text):
        alike = ()
    if alike and is_made and (is_now or alike != _ARRIVAL) and not search(_NOT_WANTED, text):
        found.append(alike)
    may_arrive = alike is not None or search(r"\balready\b", text)
    if may_arrive and fits(_HAVING_ONE):
        found += [_ARRIVAL] if is_now else [("find",), _ARRIVAL]
    return [*found, ("book",)] if fits(_MAYBE_BOOKING) else found


def _any_of(phrases: Iterable[str]) -> str:
    return rf"(?:{'|'.join(map(re.escape, phrases))})s?\b"


def names_any(text: str, phrases: Sequence[str]) -> bool:
    return bool(phrases and search(rf"\b{_any_of(phrases)}{_NO_PAPERS}", text))


def names_a_booking(text: str, things: Iterable[str]) -> bool:
    """ "Cancel my appointment" does, where "cancel that" may be about the form."""
    pattern = r"\b(?:my|our|his|her|existing|other|old) (?:[\w':]+ ){0,3}?"
    one = _any_of((*_NOUNS, *things))
    return bool(search(rf"{pattern}{one}|\bthe {one} (?:that )?{_THAT_THEY_HAVE}", text))


def changes_plans(text: str) -> bool:
    """News that a booking no longer fits, which asks for a change without saying so."""
    news = "|".join((*_NOT_COMING, _UNFITTING)).replace("{one}", r"\w+")
    return bool(search(news, text)) or changes_the_party(text)


def has_none(text: str) -> bool:
    return bool(search(_HAVING_NONE, text))


def keeps_it(text: str) -> bool:
    return bool(search(_KEEPING, text)) or undoes(text)


def undoes(text: str) -> bool:
    return bool(search(_UNDOING, text))


def calls_off(text: str) -> bool:
    """Something, which may be a booking or only what was asked for."""
    return bool(search(_SCRAP, text))


def scraps_that(text: str) -> bool:
    return bool(search(rf"{_SCRAP} (?:that(?! \w)|{_THE_ERRAND})", text))


def turns_down(text: str) -> bool:
    """What it names is not wanted, unless it goes on to ask for something."""
    refuses = search(rf"{_SCRAP}|n't\b|\b(?:not|no good)\b", text)
    asks = search(r"\b(?:make (?:it|that)|(?:how|what) about|instead)\b", text)
    return bool(refuses and not asks)


def ends_the_booking(text: str, things: Iterable[str]) -> bool:
    """Whether a wish to cancel can only be about the booking itself."""
    ends = search("|".join(_ENDING).replace("{one}", _any_of((*_NOUNS, *things))), text)
    return bool(ends) and not search(f"{_CONTENT}|{_THE_ERRAND}", text)


def new_choice(text: str) -> str:
    """In "change my haircut to a colour", the words that may name what it is to be."""
    match = search(r"\b(?:(?:chang|switch|swap)\w* .*?\b(?:to|into)|make (?:it|that)) (.*)", text)
    return match[1] if match else ""


def asks_about_it(text: str) -> bool:
    """As "who is that with?" does, once a booking has been spoken of."""
    return bool(
        search(r"\b(?:who|when|what time|wh(?:at|ich) (?:day|\w+or))\b.*\b(?:it|that)\b", text)
    )


def proposes_a_time(text: str) -> bool:
    return bool(search(r"\b(?:(?:can|could) (?:i|we)|(?:how|what) about)\b", text)) and bool(
        search(_TO_A_NEW_TIME, text)
    )


def says_when_they_leave(text: str) -> bool:
    """And nothing else: "we'll have to leave by nine" has a time, and asks for no booking."""
    return bool(search(_ONLY_WHEN_THEY_LEAVE, text))


def moves_in_time(text: str) -> bool:
    """ "Push it back to nine" does, where "change it to nine" may be about the party."""
    return bool(search(_OF_A_TIME, text))


def is_for_another(text: str) -> bool:
    if search(THE_REST_COME, text):
        return False
    return bool(search(rf"{RELATION}|\b(?:his|her|their|some\w+ else)\b", without_newcomers(text)))


def old_and_new(text: str) -> tuple[str, str]:
    """In "move my Tuesday appointment to Friday", the words about each of the two times."""
    shift = search(_BY_A_SHIFT, text)
    if not shift and (length := search(_PUT_OFF, text)):
        return text, f"{length[1]} later"
    if marker := search(_TO_A_NEW_TIME, text):
        return text[: marker.start()], text[marker.start() :]
    return text, shift[0].replace("forward", "earlier").replace("back", "later") if shift else ""
