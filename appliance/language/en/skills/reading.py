"""Reads the requests in a turn. It gives all of them or none, so that nothing is half done."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial

from appliance.language.en.skills.alarms import read_alarm
from appliance.language.en.skills.lists import REMINDERS, read_list
from appliance.language.en.skills.reminders import read_reminder
from appliance.language.en.skills.requests import Circumstances, Request, Timing, Verb
from appliance.language.en.skills.sentence import Sentence, cue
from appliance.language.en.skills.timers import read_timer
from appliance.language.en.slots.meant import wishes
from appliance.language.parse import ASKING, Act, Clause, Parse

MOST_WORDS, _MOST_JOINTS = 60, 4
_STEERING = (Act.CANCEL, Act.NO, Act.DISPUTE, Act.START_OVER, Act.GO_ON, Act.WAIT, Act.SKIP)
_NOUNS = ("timer", "alarm", "reminding", "reminder", "list")
# A reminder's words and a list's items may hold any other noun, so those two read first.
_READERS = (
    ("lists", read_list),
    ("reminders", read_reminder),
    ("timers", read_timer),
    ("alarms", read_alarm),
    ("reminders", partial(read_alarm, skill="reminders")),
)


def lines_of(parse: Parse) -> Iterator[Sentence]:
    """The whole turn, and then the same without the remarks around its request."""
    whole = Sentence(parse.text)
    if len(whole.text.split()) > MOST_WORDS:
        return
    yield whole
    wished = wishes(parse, (*ASKING, *_STEERING))
    sure = [clause for clause in wished if clause.act in (Act.WISH, *ASKING, *_STEERING)]
    sure = [clause for clause in sure if not Sentence(clause.text).fits("scene_setting")]
    tried = [parse.clauses, ()]
    for chosen in wished, sure:
        kept = tuple(c for c in parse.clauses if c in chosen or _bears_on_it(c))
        if kept not in tried:
            tried.append(kept)
            yield Sentence("".join(clause.text for clause in kept))


def _bears_on_it(remark: Clause) -> bool:
    line = Sentence(remark.text)
    return bool(line.has("bearing") or (line.has("setting") and any(map(line.has, _NOUNS[:3]))))


def read_requests(
    lines: Collection[Sentence], known: Circumstances, skills: Collection[str]
) -> list[Request]:
    """If any is not understood, none is to be carried out."""
    readings = [found for line in lines if (found := _several(line, known, skills, _MOST_JOINTS))]
    whole = [found for found in readings if all(request.understood for request in found)]
    # "Remind me to ring Jo at five, I always forget" has its time once the remark is left out.
    timed = [found for found in whole if _is_complete(found[0])]
    return next(iter(timed or whole or readings), [])


def _is_complete(request: Request) -> bool:
    return not request.vague and (
        request.skill != "reminders" or request.verb is not Verb.SET or bool(request.when)
    )


def halves(line: Sentence) -> Iterator[tuple[Sentence, Sentence]]:
    """What comes before and after each "and"."""
    for joint in list(cue("joint").finditer(line.text))[:_MOST_JOINTS]:
        if joint.start() and joint.end() < len(line.text):
            yield (
                Sentence(line.as_said(0, joint.start())),
                Sentence(line.as_said(joint.end(), len(line.text))),
            )


def _several(
    line: Sentence, known: Circumstances, skills: Collection[str], joints: int
) -> list[Request]:
    one = read_one(line, known, skills)
    free_text = one is not None and one.skill in ("lists", "reminders")
    for left, right in list(halves(line))[:joints]:
        after = right.text
        anew = any(cue(noun).search(after) for noun in _NOUNS) and _opens_a_request(after)
        if (
            one
            and one.understood
            and _is_complete(one)
            and not (anew and (free_text or one.verb is Verb.TELL))
        ):
            continue
        first = read_one(left, known, skills)
        if not (first and first.understood and first.verb and (anew or _is_complete(first))):
            continue
        rest = Sentence(f"and {right.said}")
        others = _several(rest, replace(known, topic=first.skill), skills, joints - 1)
        if others and all(other.understood and _has_substance(other) for other in others):
            return _completed([first, *others])
    count = line.has("count")
    if one and count and one.verb is Verb.SET and joints == _MOST_JOINTS:
        return [one, *[replace(one, name="", when=Timing())] * (int(count["count"]) - 1)]
    return [one] if one else []


def _has_substance(request: Request) -> bool:
    return bool(request.verb or request.when or request.seconds or request.name or request.length)


def _opens_a_request(text: str) -> bool:
    verbs = ("setting", "cancelling", "reminding", "waking", "add", "remove", "asking", "opening")
    return any(cue(name).match(text) for name in verbs)


def _completed(requests: list[Request]) -> list[Request]:
    """In "at six and at seven tomorrow", what is said once is meant for both."""
    first, second, *others = requests
    if first.skill != second.skill:
        return requests
    if first.skill == "lists":
        name = first.name or second.name
        return [replace(first, name=name), replace(second, name=second.name or name), *others]
    if first.verb is Verb.CANCEL and second.verb in (None, Verb.SET) and second.when:
        second = replace(second, of=second.when, when=Timing(), verb=None)
    second = replace(second, verb=second.verb or first.verb)
    if first.verb is second.verb is Verb.SET:
        first, second = _sharing(first, second), _sharing(second, first)
        if first.skill == "reminders":
            second = replace(second, name=second.name or first.name)
    return [first, second, *others]


def _sharing(request: Request, other: Request) -> Request:
    own, its = request.when, other.when
    if not (own.days or own.repeat or own.seconds):
        own = replace(own, days=its.days, repeat=its.repeat)
    elif not (own.clocks or own.seconds):
        own = replace(own, clocks=its.clocks, half=own.half or its.half)
    return replace(request, when=own, waking=request.waking or other.waking)


def read_one(line: Sentence, known: Circumstances, skills: Collection[str]) -> Request | None:
    """A reading by a noun in the line goes before one that needs the last turn."""
    found: list[Request] = []
    for background in dict.fromkeys((replace(known, topic=""), known)):
        for skill, reader in _READERS:
            request = reader(line.copy(), background) if skill in skills else None
            if request and request.skill == "lists" and request.name == REMINDERS:
                request = _as_reminder(request)
            if request and request.skill in skills:
                if request.understood and not request.hinted:
                    return request
                found.append(request)
    return found[0] if found else None


def _as_reminder(request: Request) -> Request | None:
    """ "Put the bins on my list of reminders"."""
    if not request.items and not request.everything:
        return None
    words, sets = " and ".join(request.items), request.verb is Verb.SET
    return replace(request, skill="reminders", name=words, items=(), timeless=sets)


def is_only_told(parse: Parse, line: Sentence) -> bool:
    """As in "she set a timer for ten minutes", which asks for nothing."""
    remark = parse.only(Act.REPORT, Act.ASIDE) and not wishes(parse)
    return remark and bool(line.has("telling_of_it"))
