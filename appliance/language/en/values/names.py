"""Finds people's names, said or spelled."""

import re
from collections.abc import Iterator

from rapidfuzz import fuzz

from appliance.language.en.text import FUNCTION_WORDS, Found, blank, scan, search
from appliance.language.en.values.dates import MONTHS, WEEKDAYS

_WORD = r"[^\W\d_][^\W\d_']*(?:'[^\W\d_]{2,})?"
_SURE_CUE = (
    r"\b(?:(?:sur)?names?(?:'s)?(?: for the \w+| on (?:the \w+|it))?"
    r"(?:,? (?:is|was|of|to|as|will be|would be|should be|it's|is actually))?|"
    r"call me|known as|go by|i'm called|"
    r"(?:it|that|\w+ing|reservation|table|me|us|book) under)[,:]? "
)
_LIKELY_CUE = (
    r"\b(?:under|named|called|i am|i'm|this is|it's|it is|for|make it|make that|not)[,:]? "
)
_ARTICLE = r"\b(?:an?|any|some|the|your|our|to|you|i|we) $"
_TITLES = frozenset({"mr", "mrs", "ms", "miss", "dr", "doctor", "professor"})
_ALSO_NAMES = frozenset({"will", "may", "april", "june", "august", "an", "he", "do", "so", "good"})
_NOT_NAMES = (
    FUNCTION_WORDS
    | {name.lower() for name in (*WEEKDAYS, *MONTHS)}
    | frozenset(
        """afternoon available birthday book booked booking breakfast called calling cancel change
        coming correct dinner evening incorrect indoors inside last looking lunch morning name
        names next night number oclock order outdoors outside pardon party people phone pm repeat
        reservation same spell spelled spelling spelt stop surname table telephone time today
        tomorrow tonight""".split()  # noqa: SIM905
    )
)
_LETTER_NAMES = dict(
    zip(
        """ay bee be see sea dee ee ef eff gee aitch eye jay kay el ell em en oh pee cue queue are
        ar ess es tee tea you vee ex why zed zee""".split(),  # noqa: SIM905
        "abbccdeffghijkllmnopqqrrssttuvxyzz",
        strict=True,
    )
)
_LETTER = rf"(?:double )?(?:[a-z]|{'|'.join(_LETTER_NAMES)})(?![\w'])(?: (?:as in|for|like) \w+)?"
_SPELLING = rf"(?<![\w']){_LETTER}(?:[ ,.]+{_LETTER})+"


def find_names(text: str, asked: bool, current: str = "") -> Iterator[Found]:
    """`current` is the name so far, of which a spelling replaces the word that is most like it."""
    if swapped := _swapped(text, current):
        yield swapped
        return
    expected = asked or bool(search(r"\bspel", text))
    spelled = list(_spellings(text, expected))
    if current and not expected:  # a mumble, too, can come out as letters
        spelled = [s for s in spelled if fuzz.partial_ratio(str(s.options[0]), current) >= 70]
    for found in spelled:
        text = blank(text, found.start, found.end)
    said = list(_said(text, asked))
    if not spelled:
        yield from (_as_part(found, text, current) for found in said)
        return
    name = str(said[-1].options[0]) if said else current
    letters = str(spelled[0].options[0])
    if said and len(letters) == 2 < len(name) and said[-1].start == spelled[0].end + 1:
        name = f"{' '.join(letters.upper())} {name}"  # initials
    elif len(spelled) >= max(2, len(name.split())):
        name = " ".join(str(found.options[0]) for found in spelled)
    else:
        for found in spelled:
            name = _respell(name, str(found.options[0]), add=bool(said))
    yield Found(min(f.start for f in said + spelled), max(f.end for f in said + spelled), (name,))


def _swapped(text: str, current: str) -> Found | None:
    """After "Ada Byron", "not Ada, Eva" and "Eva, not Ada" are Eva Byron."""
    parts = "|".join(map(re.escape, (current, *current.split())))
    denial = search(rf"\bnot ({parts})\b[,.]? ?(?:(?:it's|it is|but) )?", text) if current else None
    if not denial:
        return None
    new = _name_at(text, denial.end(), capitals=False)
    if not new and (earlier := _whole_reply(text[: denial.start()])):
        new = earlier[-1]
    if not new:
        return None
    name = str(new.options[0])
    if " " not in name:
        name = re.sub(rf"(?i)\b{re.escape(denial[1])}\b", name, current, count=1)
    return Found(min(new.start, denial.start()), max(new.end, denial.end()), (name,))


def _as_part(found: Found, text: str, current: str) -> Found:
    """A surname or a first name that is given as such leaves the rest of the name alone."""
    name, parts = str(found.options[0]), current.split()
    which = search(r"\b(1st |last |family |sur)name\b[^.,]*$", text[: found.start])
    if not which or not parts or " " in name:
        return found
    merged = [name, *parts[1:]] if which[1] == "1st " else [*(parts[:-1] or parts), name]
    return Found(found.start, found.end, (" ".join(dict.fromkeys(merged)),))


def short_names(name: str) -> list[str]:
    """What else Dr Ada Byron may be called: Dr Byron, Ada Byron, Ada or Byron."""
    parts = name.replace(".", " ").replace(",", " ").split()
    if len(parts) > 2 and parts[0].lower() in _TITLES:
        return [f"{parts[0]} {parts[-1]}", " ".join(parts[1:]), *short_names(" ".join(parts[1:]))]
    return [part for part in parts if len(part) > 2 and part.lower() not in _TITLES]


def _spellings(text: str, expected: bool) -> Iterator[Found]:
    for run in scan(_SPELLING, text):
        pieces = [piece[0].lower().split() for piece in scan(rf"\b{_LETTER}", run[0])]
        letters = [p[1] if p[0] == "double" else p[0] for p in pieces]
        if sum(len(letter) == 1 for letter in letters) < (2 if expected else 3):
            continue
        word = "".join(
            _LETTER_NAMES.get(letter, letter) * (1 + (piece[0] == "double"))
            for letter, piece in zip(letters, pieces, strict=True)
        )
        yield Found(*run.span(), (word.capitalize(),))


def _respell(name: str, word: str, add: bool) -> str:
    parts = name.split()
    if not parts:
        return word
    likeness = [fuzz.ratio(part.lower(), word.lower()) for part in parts]
    if len(parts) > 1 and fuzz.ratio("".join(parts).lower(), word.lower()) > max(likeness):
        cut = max(range(1, len(word)), key=lambda i: fuzz.ratio(word[:i], parts[0]))
        return f"{word[:cut]} {word[cut:].capitalize()}"
    if max(likeness) < 40:
        return f"{name} {word}" if add else word
    parts[likeness.index(max(likeness))] = word
    return " ".join(parts)


def _said(text: str, asked: bool) -> Iterator[Found]:
    found = [name for cue in scan(_SURE_CUE, text) if (name := _name_at(text, cue.end(), False))]
    if len(found) == 2 and search(r"\b1st name\b.*\b(?:last |sur)name\b", text):
        whole = " ".join(str(part.options[0]) for part in found)
        found = [Found(found[0].start, found[1].end, (whole,))]
    if not found and not text.isupper():
        found = [name for cue in scan(_LIKELY_CUE, text) if (name := _name_at(text, cue.end()))]
    if not found:
        first = re.match(r"(?i:(?:hi|hello|hey)\W+)?", text)
        name = _name_at(text, first.end() if first else 0)
        after = r"^ (?:here|speaking|is (?:the|my) name)\b"
        if name and " " in str(name.options[0]) and not text.isupper():
            after += r"|^, "
        if name and search(after, text[name.end :]):
            found = [name]
    if not found and asked:
        found = _whole_reply(text)
    yield from found


def _whole_reply(text: str) -> list[Found]:
    """The name in a reply to the question, unless the reply is a sentence on something else."""
    text = re.sub(r"(?<=\w)[,.](?= [A-Z]\w+\W*$)", " ", text)  # "Ada, Byron"
    found: list[Found] = []
    for word in scan(rf"(?<![\w']){_WORD}(?![\w'])", text):
        if found and word.start() < found[-1].end:
            continue
        if name := _name_at(text, word.start(), capitals=False):
            found.append(name)
    # "A window seat" is a thing.
    found = [n for n in found if text[n.start].isupper() or not search(_ARTICLE, text[: n.start])]
    corrected = search(r"\b(?:no|not|sorry|mean)\b", text)
    if (len(found) > 1 and not corrected) or len(text.split()) > 8:
        found = [name for name in found if name.start and text[name.start].isupper()]
    return found if len(found) == 1 or corrected else []


def _name_at(text: str, start: int, capitals: bool = True) -> Found | None:
    parts: list[str] = []
    end = start
    pattern = re.compile(rf" *({_WORD})(?![\w'])")
    while len(parts) < 4 and (match := pattern.match(text, end)):
        word = match[1]
        small = word[0].islower() and word not in ("van", "von", "de", "der", "la", "bin", "al")
        small = small and word not in _TITLES
        if _is_no_name(match, bool(parts)) or (small and (capitals or _is_cased(parts, start))):
            break
        parts.append(word)
        end = match.end()
        end += word.lower() in _TITLES and text[end : end + 1] == "."
    if len("".join(parts)) < 2 or parts[-1].lower() in _TITLES:
        return None
    name = " ".join(part.title() if part.islower() or part.isupper() else part for part in parts)
    return Found(start, end, (name,))


def _is_cased(parts: list[str], start: int) -> bool:
    """Whether the writer gives names capitals. The first word has one anyway."""
    return bool(parts) and parts[-1][0].isupper() and (start > 0 or len(parts) > 1)


def _is_no_name(match: re.Match[str], inside: bool) -> bool:
    word, rest = match[1], match.string[match.end() :]
    if word.lower() in _ALSO_NAMES and word.istitle():
        follows = re.match(rf" ({_WORD})", rest)
        named = follows and follows[1].istitle() and follows[1].lower() not in _NOT_NAMES
        alone = word in ("Will", "May", "April", "June") and not follows
        return not (inside or named or alone)
    return word.lower() in _NOT_NAMES
