"""Finds words that are spelled out, and remarks on a spelling such as "with a P H"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from appliance.language.en.text import Found, scan, search
from appliance.language.en.values.lexicon import Kind, lexicon
from appliance.language.en.values.name_sounds import sound_the_same

LETTER_NAMES = dict(
    zip(
        """ay bee be see sea dee ee ef eff gee aitch eye jay kay el ell em en oh pee cue queue are
        ar ess es tee tea you vee ex why zed zee""".split(),  # noqa: SIM905
        "abbccdeffghijkllmnopqqrrssttuvxyzz",
        strict=True,
    )
)
_ALPHABET = (
    "alpha|alfa|bravo|charlie|delta|echo|foxtrot|golf|hotel|india|juliett?e?|kilo|lima|mike|"
    "november|oscar|papa|quebec|romeo|sierra|tango|uniform|victor|whiske?y|x ?ray|yankee|zulu"
)
_ALSO_WORDS = {"a", "i", "am", "are", "be", "oh", "see", "why", "you"}
# In "D as in boy" the letter was misheard. In "C as in Kathy" the example is misspelled.
_RHYMING = [set(group) for group in ("bcdegptvz", "ahjk", "mn", "fsx", "iry", "qu", "lo")]
_MARKS = {"apostrophe": "'", "hyphen": "-", "dash": "-", "space": " "}
# `normalise` has made "am" of "A M", and "00" of "O O".
_SIGN = rf"[a-z]|[ap]m|(?<![:.])00(?![ ,.:-]*\d| [ap]m)|{'|'.join(LETTER_NAMES)}"
# Whatever short word stands before a plain "as in" was a letter.
_AS_IN = r",? (?:[ai]s i[nt]|as and|for|like)"
_LETTER = (
    rf"(?:(?:capital|small|big) )?(?P<twice>double |2 (?=[a-z]'s))?"
    rf"(?P<sign>{_SIGN}|{'|'.join(_MARKS)}|[a-z]{{2,4}}(?= as in )|(?:and|or|if)(?= is in ))"
    rf"(?:(?<=2 .)'s)?(?![\w'])(?:(?:{_AS_IN}),? (?![a-z]\b)(?P<example>[a-z]+))?"
)
_CODE_WORD = rf"(?P<twice>double )?(?P<sign>{_ALPHABET})\b"
_HINTED = r"(?:[a-z]\b(?: (?![ai] [a-z]{2})[a-z]\b(?!'))?|ph|ie|ee|ey|ck|gh|ll|tt|nn|ss)"
_HINT = (
    r"(?:[,.]? |^)(?:(?:and |but |that's |it's |spel(?:t|led) )*"
    r"(?:(?P<none>without(?: an?| the)?|with no|no|not(?: with)? an?)|"
    r"(?:with )?(?:an? )?(?P<two>double|2)|(?:with )?(?:just |only )?(?P<one>1|a single)|"
    r"with(?: an?| the)?(?: extra| silent)?))"
    rf" (?P<letters>{_HINTED}|[a-z](?=s\b))(?:'?s)?(?![\w'])"
    r"(?P<last> (?:at|on) the end)?(?: in the middle| in it| at the (?:start|beginning))?"
)
# What each letter may be written in place of.
_STANDS_FOR = {
    "ph": "ff|f|v",
    "f": "ph",
    "v": "ph",
    "k": "ck|ch|c",
    "c": "ck|k|s",
    "ch": "c|k",
    "ck": "c|k",
    "y": "ie|ey|ee|i",
    "i": "ie|ey|ee|y",
    "ie": "ey|ee|y|i",
    "ey": "ie|ee|y|i",
    "ee": "ie|ey|ea|y|i",
    "z": "s",
    "s": "z|c",
    "j": "g",
    "g": "j",
}


def _run_of(piece: str) -> str:
    piece = re.sub(r"\?P<\w+>", "?:", piece)
    return rf"(?<![\w']){piece}(?:[ ,.]+{piece})+"


_RUN, _CODE_RUN = _run_of(_LETTER), _run_of(_CODE_WORD)


def find_spellings(text: str, expected: bool) -> Iterator[Found]:
    """Unless a spelling is `expected`, it takes three letters to make one."""
    for run in scan(_RUN, text):
        pieces = _trimmed(list(re.compile(rf"(?i)\b{_LETTER}").finditer(text, *run.span())))
        signs = [piece["sign"].lower() for piece in pieces]
        plain = sum(len(sign) for sign in signs if re.fullmatch("[a-z]|[ap]m", sign))
        explained = [p for p in pieces if search(" [ai]s in ", p[0])]
        plain += sum(len(piece["sign"]) > 1 for piece in explained)
        if len(pieces) < 2 or (set(signs) <= _ALSO_WORDS and not explained):
            continue
        if plain >= (2 if expected else 3) - ("00" in signs[1:]):
            word = "".join(map(_letter, pieces))
            yield Found(pieces[0].start(), pieces[-1].end(), (word.title(),))
    for run in scan(_CODE_RUN, text):
        pieces = list(scan(_CODE_WORD, run[0]))
        names = all(lexicon().kind(piece["sign"]) is Kind.NAME for piece in pieces)
        if len(pieces) > 2 and not names:
            word = "".join(piece["sign"][0] * (2 if piece["twice"] else 1) for piece in pieces)
            yield Found(*run.span(), (word.title(),))


def _letter(piece: re.Match[str]) -> str:
    sign = piece["sign"].lower()
    letter = _MARKS.get(sign) or LETTER_NAMES.get(sign) or sign.replace("0", "o")
    initial = (piece["example"] or letter)[0].lower()
    is_word = len(letter) > 1 and piece["example"]
    if is_word or any(letter in group and initial in group for group in _RHYMING):
        letter = initial
    return letter * (2 if piece["twice"] else 1)


def _trimmed(pieces: list[re.Match[str]]) -> list[re.Match[str]]:
    """Without the words at either end: "I am L E E", "that'll be L E E, I think"."""
    if [piece[0].lower() for piece in pieces[:2]] == ["i", "am"] and pieces[1][0].islower():
        pieces = pieces[2:]
    while pieces and _opens_as_word(pieces[0]):
        pieces = pieces[1:]
    while pieces and _closes_as_word(pieces[-1], pieces[0]):
        pieces = pieces[:-1]
    return pieces


def _opens_as_word(piece: re.Match[str]) -> bool:
    sign, before = piece["sign"].lower(), piece.string[: piece.start()]
    if sign in _MARKS or (sign in ("am", "pm") and search(r"\d $", before)):
        return True
    if sign in ("be", "are", "you") and search(r"\w $", before):
        return True
    return piece[0].lower() in ("oh", "jay", "kay", "dee") and piece.string[piece.end()] == ","


def _closes_as_word(piece: re.Match[str], first: re.Match[str]) -> bool:
    sign, text = piece["sign"], piece.string
    if sign.lower() in _MARKS:
        return True
    if not search(r"^ (?!please|thank)[a-z]", text[piece.end() :]):
        return False
    if sign.lower() not in ("i", "a"):
        return sign.lower() in ("you", "see", "are", "why", "oh")
    if sign == "a" and first["sign"].isupper():
        return True
    return sign in "Ii" and bool(
        search(
            r"^ (?:think|said|have|need|want|was|will|would|can|do|\w+ed)\b", text[piece.end() :]
        )
    )


@dataclass(frozen=True)
class Hint:
    start: int
    end: int
    letters: str
    times: int | None  # how often they stand in a row: 0 for "without", None if it is not said
    last: bool

    def fits(self, word: str) -> bool:
        if self.times is None or self.times == 2:
            wanted = self.letters * (self.times or 1)
            return word.endswith(wanted) if self.last else wanted in word
        if self.times == 1:
            return self.letters in word and self.letters * 2 not in word
        return self.letters not in word


def find_hints(text: str) -> Iterator[Hint]:
    end = -1
    for match in scan(_HINT, text):
        letters, after = match["letters"].lower().replace(" ", ""), text[match.end() :]
        spelled_on = search(r"^[ ,.]+(?:double )?[b-hj-z]\b(?!')|^ [ai]\b", after)
        if match["two"] and len(set(letters)) > 1:
            continue  # "A double N E" is a spelling
        spelling = match.start() != end and search(r"(?<![\w'])[a-z]$", text[: match.start()])
        is_word = match["letters"] in ("a", "I", "i") and search(r"^(?: [a-z]{2}|')", after)
        if not (spelled_on or spelling or (is_word and not search(r" an [ai]$", match[0]))):
            times = 0 if match["none"] else 1 if match["one"] else 2 if match["two"] else None
            end = match.end()
            yield Hint(*match.span(), letters, times, bool(match["last"]))


def respelled(name: str, hint: Hint) -> str | None:
    """The name with the hint applied to the word that it suits best, if it suits any."""
    parts = name.split()
    choices = [
        (rank, -index, word)
        for index, part in enumerate(parts)
        for rank, word in _spellings(part.lower(), hint)
    ]
    if not choices:
        return None
    _, place, word = min(choices)
    if word != parts[-place].lower():
        parts[-place] = word.title()
    return " ".join(parts)


def _spellings(word: str, hint: Hint) -> Iterator[tuple[int, str]]:
    """Ways to write the word that fit the hint, each with a rank. The lowest is the likeliest."""
    names = lexicon().names
    if (hint.letters, hint.times) == ("e", None) and f"{word}e" in names:
        yield 0, f"{word}e"  # Green has an E, and yet "with an E" means Greene
    if hint.fits(word):
        yield (1 if hint.times != 0 else 5), word
    for edited in _edits(word, hint):
        yield (2 if edited in names else 4), edited
    near = [name for name, _, _ in process.extract(word, list(names), scorer=fuzz.ratio, limit=20)]
    for other in {*near, *lexicon().homophones(word)} - {word}:
        if hint.fits(other) and not hint.fits(word) and sound_the_same(word, other):
            yield 3, other


def _edits(word: str, hint: Hint) -> Iterator[str]:
    letters = hint.letters
    if hint.times == 0:
        if (cut := word.rfind(letters)) > 0:
            yield word[:cut] + word[cut + len(letters) :]
    elif hint.fits(word):
        return
    elif hint.times == 1 and letters in word:
        yield word.replace(letters * 2, letters)
    elif hint.times == 2 or letters == letters[0] * 2:
        places = [match.start() for match in re.finditer(f"(?<=.){letters[0]}", word)]
        yield from (word[:place] + letters[0] + word[place:] for place in places)
    elif hint.last or letters in ("e", "h"):
        yield word + letters
    if letters in _STANDS_FOR and hint.times is None:
        for match in re.finditer(_STANDS_FOR[letters], word):
            yield word[: match.start()] + letters + word[match.end() :]
