"""Counts people: "six of us", "two adults and a child", "me, my wife and her parents"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from appliance.language.en.text import FUNCTION_WORDS, Found, blank, scan, search

_ONE = (
    "wife|husband|partner|spouse|girlfriend|boyfriend|fianc[eé]e?|date|friend|mate|buddy|colleague|"
    "coworker|co worker|boss|client|guest|mother|mom|mum|father|dad|parent|son|daughter|child|kid|"
    "baby|toddler|infant|brother|sister|sibling|cousin|aunt|uncle|niece|nephew|grand(?:ma|pa|"
    "mother|father|son|daughter|child|kid|parent)|neighbou?r|roommate|man|woman|lady|gentleman|boy|"
    "girl|guy|adult|grown up|senior|student|teen|teenager|person|other|companion|diner|visitor|"
    "grownup|oldie|pensioner|youngster|junior|tot|nipper|kiddie|newborn|lad"
)
_MANY = (
    rf"(?:{_ONE})s|(?:grand)?children|men|women|ladies|gentlemen|babies|buddies|family members|"
    r"(?<=\d )(?:little|wee|young) (?:1|uns)|littlies"  # "ones" has become "1"
)
_ALL = "people|persons?|ppl|pax|folks|heads|covers|seats|places|of us|of them|top|in (?:all|total)"
_KIND = r"(?:(?!and\b|for\b|at\b|with\b|plus\b|on\b|to\b)[a-z]+ )?"
_OWNER = r"(?:my|our|his|her|their)"
RELATION = rf"\b{_OWNER} {_KIND}(?:{_ONE})(?: in law)?\b"
_AGED = r"\d+ (?:year|month) old"
_GROUP = (
    rf"\b(?:(?:{_OWNER} )?(?P<count>\d+) (?:of {_OWNER} )?"
    rf"(?P<noun>{_KIND}(?:{_MANY}|{_ONE}|couples?)|"
    rf"(?:total |more |other )?(?:{_ALL}))|"
    rf"(?P<pair>(?:{_OWNER} )?(?:parents|grandparents|twins)|(?:a|as a) couple(?! of)|both of us)|"
    rf"(?P<vague>(?:{_OWNER}|some|a few) {_KIND}(?:{_MANY}|family))|"
    rf"(?P<single>(?:(?:{_OWNER}|an?|another) {_KIND})?(?:{_ONE})(?: in law)?|"
    rf"an? {_AGED}(?: (?:{_ONE}))?)(?!')|(?P<self>myself|me|i(?!'))|"
    r"(?:(?<=plus )|(?<=me and )|(?<=myself and )|(?<=and )(?=\d+ more\b(?! [a-z]{3})))"
    r"(?P<extra>\d+)(?! (?:high ?chair|pram|stroller|bugg|wheelchair|dog|(?!this)[a-z]{3,}s\b))"
    r"(?: more)?)\b"
)
_JOIN = r"[, ]*(?:(?:and|plus|with|\+|along with|as well as|and also)[, ]*)?"
_TOTAL = (
    r"\b(?:(?:party|group|family|total|table|booking|reservation) of|"
    r"(?:party|group) size (?:is|of|to)|"
    r"there (?:are|will be|'ll be|should be)|we(?: are|'re| will be|'ll be)|us|seats?|"
    r"accomm?odate|fit(?: in)?|(?:want|need|like)(?= all)) "
    r"(?:about |around |only |just |now |all )?(\d+)\b(?![:.]\d)"
    r"|\b(\d+) (?:total|altogether)\b|(?:^|(?<=, ))(\d+) for (?:breakfast|lunch|dinner)\b"
)
_CHANGE = (
    r"\b(?:(?:add|plus|another) (?P<added>\d+)(?: more| extra)?|(?P<count>\d+|an?)(?: \w+)?? "
    r"(?:more|extra|additional|(?P<fewer>fewer|less)))"
    rf"(?: (?:{_ALL}|{_MANY}|{_ONE}))?\b(?! (?!please|is|are|will|to|too|now|\w+ing\b(?<!thing))\w)"
)
_PERSON = (
    rf"(?:(?:just |only |still )?(?:an? |{_OWNER} )?(?:{_KIND}(?:{_MANY}|{_ONE})|{_AGED}s?)\b)"
)
_VERB = r"(?:is|are|was|were|will be|being|has|have|needs?|uses?|can't|don't|doesn't|might|may)"
_PEOPLE = rf"(?:me|myself|us|(?:the )?(?:\d+ )?{_PERSON})"
_SMALL = "|".join(sorted(FUNCTION_WORDS))
_PARTS = (
    # "Two of us are vegan" counts nobody, unlike "two of us are coming".
    rf"\b\d+ of (?:us|them|those|whom|which)(?:(?: {_VERB})? {_PERSON}|"
    rf"(?= {_VERB} (?!\w+ing\b|t?here\b|booked|due\b)| in an? ))",
    rf"\b\d+ of (?:them|those|whom|which)(?= (?!(?:{_SMALL})\b|\w+(?:ing|ly)\b)[a-z])",
    rf"\b(?:\d+ (?:is|are|will be|being)|one's|1's) {_PERSON}",
    r"(?<!not )(?<!n't )(?<!without )\b(?:(?:that |which )?includes|including|incl?|counting|"
    rf"of (?:which|whom)|among them)\.? {_PEOPLE}(?:,? and {_PEOPLE})*\b(?: {_VERB} {_PERSON})?",
    rf"\b(?:with )?{_PEOPLE} (?:included|among (?:them|us))\b",
)
_BARE = (
    r"(?<![\w:.-])(\d{1,3})\b(?![:.]\d)"
    rf"(?! (?:of {_OWNER} )?{_KIND}(?:{_MANY}|{_ONE}|couples?)\b| (?:year|month))"
)
_ON_TOP = (
    r"[, ]*(?:and|plus|\+|and also|as well as|besides|excluding|"
    r"(?:not|without) (?:includ|count)ing)(?: the)?[, ]*"
)
_SECOND_THOUGHT = r"\b(?:no|sorry|actually|wait|mean|make (?:it|that)|or|rather)\b"
_WITH_SPEAKER = r"\b(?:me|myself),? (?:and|plus|with)\b|\band (?:me|myself|i\W*$)"
_ALONE = (
    r"\b(?:(?:just|only) (?:going to be |be |for )?(?:me|myself)|by myself|on my own|alone|solo|"
    r"(?:table|booking|reservation|room) for myself|^(?:me|myself)\W*$)\b"
)


@dataclass(frozen=True)
class _Group:
    match: re.Match[str]

    @property
    def whole_party(self) -> bool:
        return bool(search(rf"^(?:total )?(?:{_ALL}|guests?)$", self.match["noun"] or ""))

    @property
    def size(self) -> int:
        if count := self.match["count"] or self.match["extra"]:
            return int(count) * (2 if search("couple", self.match["noun"] or "") else 1)
        return 2 if self.match["pair"] else 1


def find_parts(text: str) -> Iterator[tuple[int, int]]:
    """The words that break a party down and leave its size alone: "two of them kids"."""
    for pattern in _PARTS:
        for part in scan(pattern, text):
            yield part.span()
            text = blank(text, *part.span())


def find_heads(text: str, current: int | None = None, asked: bool = False) -> Iterator[Found]:
    """`current` is the party so far, to which "one more" adds. Parts must be taken out first."""
    if current is not None and (changed := _change(text, current)):
        yield changed
        return
    if qualified := _total_and_others(text, asked):
        yield qualified
        text = blank(text, qualified.start, qualified.end)
    chains = [found for chain in _chains(text) if (found := _add_up(chain, text))]
    totals = [
        Found(*match.span(match.lastindex or 0), (int(match[match.lastindex or 0]),))
        for match in scan(_TOTAL, text)
    ]
    totals = [t for t in totals if not any(c.start <= t.start < c.end for c, _ in chains)]
    stated = totals + [found for found, whole in chains if whole]
    # "Six of us, two children among them": a stated total outranks its parts.
    if qualified:
        yield from stated
        return
    counted = stated or [found for found, _ in chains]
    if not counted and (alone := search(_ALONE, text)):
        counted = [Found(*alone.span(), (1,))]
    yield from counted


def _total(text: str, asked: bool) -> tuple[int, int, int] | None:
    """The start, end and value of the first number that is given as the size of the party."""
    for number in scan(rf"{_BARE}(?P<noun> (?:{_ALL})\b)?", text):
        before = text[: number.start()]
        bare = asked and not search(r"\d|\b(?:at|by|after|before|until|not) $", before)
        stated = search(rf"(?:{_TOTAL})$", text[: number.end(1)]) or search(r"\bfor $", before)
        if bare or stated or number["noun"]:
            return number.start(), number.end(), int(number[1])
    return None


def _total_and_others(text: str, asked: bool) -> Found | None:
    """People who are named after the total are on top of it, or among it, or either."""
    if not (total := _total(text, asked)):
        return None
    start, end, size = total
    chains = [c for c in _chains(blank(text, 0, end)) if c[0].match[0].lower() != "i"]
    if not chains or any(group.match["vague"] for group in chains[0]):
        return None
    chain = chains[0]
    gap, last = text[end : chain[0].match.start()], chain[-1].match.end()
    others = sum(group.size for group in chain)
    if search(rf"{_SECOND_THOUGHT}|\d", gap):
        return None
    if search(rf"^ (?:{_VERB}|would|wants?)\b(?! \w+ing\b)", text[last:]):
        return Found(start, end, (size,)) if asked else None  # "four, and my wife is vegan"
    if re.fullmatch(_ON_TOP, gap, re.IGNORECASE):
        return Found(start, last, (size + others,))
    if not (options := _among_or_beside(size, chain, gap, asked)):
        return None
    return Found(start, last if re.fullmatch(_JOIN, gap, re.IGNORECASE) else end, options)


def _among_or_beside(size: int, chain: list[_Group], gap: str, asked: bool) -> tuple[int, ...]:
    others = sum(group.size for group in chain)
    if chain[0].whole_party or (len(chain) == 1 and not chain[0].match["count"]):
        return ()
    if others == size and len(chain) > 1:
        return (size,)
    if any(group.match["self"] or search("adult|grown", group.match[0]) for group in chain):
        # These are everybody, so the seven of "for seven, me and my wife" may be a time.
        return tuple(dict.fromkeys((size, others))) if asked and len(chain) > 1 else ()
    if others > size or search(r"\b(?:with|also|bring\w*)\b", gap):
        return (size, size + others)
    return (size,)


def _change(text: str, current: int) -> Found | None:
    if len(re.findall(r"\b\d+\b(?![:.]\d| ?[ap]m)", text)) > 1 or search(_WITH_SPEAKER, text):
        return None
    if match := search(_CHANGE, text):
        count = match["added"] or match["count"]
        by = int(count) if count.isdigit() else 1
        return Found(*match.span(), (current - by if match["fewer"] else current + by,))
    # Children who are mentioned later may or may not have been counted.
    young = search(r"\b(\d+) (?:child(?:ren)?|kids?|bab(?:y|ies)|toddlers?)\b", text)
    others = [group for group in scan(_GROUP, text) if not group["self"]]
    if young and len(others) == 1:
        return Found(*young.span(), (current, current + int(young[1])))
    return None


def _chains(text: str) -> list[list[_Group]]:
    chains: list[list[_Group]] = []
    for group in map(_Group, scan(_GROUP, text)):
        last = chains[-1][-1] if chains else None
        between = text[last.match.end() : group.match.start()] if last else "."
        listed = re.fullmatch(_JOIN, between, re.IGNORECASE)
        added = search(r"and|plus|\+", between)
        # In "four people, I think" and "four people and I need..." the speaker starts a clause.
        new_clause = group.match[0].lower() == "i" and last and (last.whole_party or not added)
        if last and listed and not new_clause and (added or not last.whole_party):
            chains[-1].append(group)
        else:
            chains.append([group])
    return chains


def _add_up(chain: list[_Group], text: str) -> tuple[Found, bool] | None:
    first = chain[0].match
    start, end = first.start(), chain[-1].match.end()
    if any(group.match["vague"] for group in chain):
        return None
    if len(chain) == 1 and not (first["count"] or search("couple|both", first[0])):
        return None
    if len(chain) == 2 and first["self"] and not text[first.end() : chain[1].match.start()].strip():
        return _add_up(chain[1:], text)  # "get me 4 seats"
    size = sum(group.size for group in chain)
    speaker_counted = any(group.match["self"] for group in chain)
    if not speaker_counted and search(r"\b(?:with|bringing|bring) $", text[:start]):
        size += bool(search(r"my|friend|other|colleague", text[start:end]))
    return Found(start, end, (size,)), len(chain) == 1 and chain[0].whole_party
