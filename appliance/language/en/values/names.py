"""Finds people's names, said or spelled."""

import re
from collections.abc import Iterator
from dataclasses import replace

from rapidfuzz import fuzz

from appliance.language.en.text import Found, blank_all, content_words, scan, search, words
from appliance.language.en.values.name_cues import find_said, in_reply
from appliance.language.en.values.name_words import name_at
from appliance.language.en.values.spelling import Hint, find_hints, find_spellings, respelled


def find_names(text: str, asked: bool, current: str = "", own: bool = False) -> Iterator[Found]:
    """`current` is the name so far, of which a spelling replaces the word that is most like it.

    With `own`, other people are spoken of too, so "for Ada" gives no name.
    """
    hints = list(find_hints(text))
    for hint in hints:  # a name may go on after it: "Anne with an E, Walker"
        end = hint.end + bool(re.match(r", [A-Z]", text[hint.end :]))
        text = text[: hint.start].ljust(end) + text[end:]
    founds = list(_unhinted(text, asked, current, own))
    if hints and current and not founds and _adds_nothing(text, current):
        founds = [Found(hints[0].start, hints[0].end, (current,))]
    for found in founds:
        for hint in hints:
            found = _hinted(found, hint, text)
        yield found


def _adds_nothing(text: str, name: str) -> bool:
    return set(content_words(text)) <= {*words(name), "name", "spelled", "spelt"}


def _hinted(found: Found, hint: Hint, text: str) -> Found:
    """Whoever remarks on a word's spelling means it as a name, however doubtful it was."""
    said = str(found.options[0]) if found.options else text[found.start : found.end].title()
    if hint.start < found.start or not _adds_nothing(text[found.end : hint.start], said):
        return found
    name = respelled(said, hint) if said.strip() else None
    return Found(found.start, max(found.end, hint.end), (name,) if name else (), unclear=not name)


def _unhinted(text: str, asked: bool, current: str, own: bool) -> Iterator[Found]:
    if swapped := _swapped(text, current):
        yield swapped
        return
    expected = asked or bool(search(r"\bspel", text))
    spelled = list(find_spellings(text, expected))
    if current and not expected:  # a mumble, too, can come out as letters
        spelled = [s for s in spelled if fuzz.partial_ratio(str(s.options[0]), current) >= 70]
    text = blank_all(text, spelled)
    said = _said_with_marks(text, asked, own)
    if spelled:
        yield _spelled_out(said, spelled, current, text)
    else:
        yield from (_as_part(found, text, current) if found.options else found for found in said)


def _said_with_marks(text: str, asked: bool, own: bool) -> list[Found]:
    """Reads "O apostrophe Neil" as "O'Neil", padded so that nothing else moves."""
    marks = list(scan(r"\b([a-z]+)[,.]? (apostrophe|hyphen|dash),? ([a-z]+)", text))
    for mark in marks:
        first = "O" if mark[1].lower() == "oh" else mark[1]
        joined = first + ("'" if mark[2].lower() == "apostrophe" else "-") + mark[3]
        text = text[: mark.start()] + joined.ljust(len(mark[0])) + text[mark.end() :]
    return [
        replace(name, end=max([name.end, *(m.end() for m in marks if m.start() < name.end)]))
        for name in find_said(text, asked, own)
    ]


def _spelled_out(said: list[Found], spelled: list[Found], current: str, text: str) -> Found:
    start, end = min(f.start for f in said + spelled), max(f.end for f in said + spelled)
    if said and not said[-1].options:  # the spelling settles the doubt
        said = [replace(said[-1], options=(text[said[-1].start : said[-1].end].title(),))]
    name = str(said[-1].options[0]) if said else current
    letters = str(spelled[0].options[0])
    if said and len(letters) == 2 < len(name) and said[-1].start - spelled[0].end in (1, 2):
        name = f"{' '.join(letters.upper())} {name}"  # initials
    elif len(spelled) >= max(2, len(name.split())):
        name = " ".join(dict.fromkeys(str(found.options[0]) for found in spelled))
    else:
        for found in spelled:
            name = _respell(name, str(found.options[0]), add=bool(said))
    return Found(start, end, (name,))


def _respell(name: str, word: str, add: bool) -> str:
    parts = name.split()
    if not parts or " " in word:
        return word
    likeness = [fuzz.ratio(part.lower(), word.lower()) for part in parts]
    if len(parts) > 1 and fuzz.ratio("".join(parts).lower(), word.lower()) > max(likeness):
        cut = max(range(1, len(word)), key=lambda i: fuzz.ratio(word[:i], parts[0]))
        return f"{word[:cut]} {word[cut:].capitalize()}"
    if max(likeness) < 40:
        return f"{name} {word}" if add else word
    if max(likeness) < 100:  # otherwise it keeps its capitals: McDonald
        parts[likeness.index(max(likeness))] = word
    return " ".join(parts)


def _swapped(text: str, current: str) -> Found | None:
    """After "Ada Byron", "not Ada, Eva" and "Eva, not Ada" are Eva Byron."""
    parts = "|".join(map(re.escape, (current, *current.split())))
    denial = search(rf"\bnot ({parts})\b[,.]? ?(?:(?:it's|it is|but) )?", text) if current else None
    if not denial:
        return None
    new = name_at(text, denial.end())
    if not new and (earlier := in_reply(text[: denial.start()])):
        new = earlier[-1]
    if not new or not new.options:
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
