"""The tagger's examples: the sentences in this folder, and real ones that are labelled by rule.

Of the corpus, only even rows and even dialogues are used. The others are for measuring.
"""

import csv
import math
import random
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from appliance.language.en.parser import tokenise
from appliance.language.en.slots.mentions import CORRECTING
from appliance.language.en.values.lexicon import lexicon
from appliance.language.parse import ASKING, COURTESY, SUBSTANCE, Act, Scope, Stance

HERE = Path(__file__).parent
FILLERS = tomllib.loads((HERE / "fillers.toml").read_text())
INTENTS = tomllib.loads((HERE / "intents.toml").read_text())
GIVEN_NAMES, NAMES = sorted(lexicon().given_names), sorted(lexicon().names)

CALM = frozenset(SUBSTANCE - {Act.EMERGENCY})
ANY_BUT_EMERGENCY = frozenset(Act) - {Act.EMERGENCY}
NO_YES = ANY_BUT_EMERGENCY - {Act.YES}
# The files of stances/, each with its stance and the acts that its lines may have.
REPLIES = {
    "idle": (Stance.IDLE, {Act.ASIDE, Act.REPORT, Act.GOODBYE, *COURTESY}),
    "keeps": (Stance.KEEPS, ANY_BUT_EMERGENCY - {Act.CANCEL}),
    "drops": (Stance.DROPS, {Act.CANCEL, Act.WISH, Act.ASIDE, Act.REPORT}),
    "objects": (Stance.OBJECTS, NO_YES - COURTESY),
    "offers": (Stance.OFFERS, {Act.WISH, Act.ASIDE, Act.REPORT}),
    "other": (Stance.OTHER, {Act.WISH, Act.REPORT, Act.RESTRICTION}),
    "overheard": (Stance.OTHER, {Act.ASIDE}),
}
# The stances that any other clause may have, by its act. Acts that are not here have OTHER.
STANCES = {
    **dict.fromkeys((*COURTESY, Act.GOODBYE), (Stance.IDLE,)),
    **dict.fromkeys((Act.FINISHED, Act.GO_ON), (Stance.IDLE, Stance.AGREES)),
    **dict.fromkeys((Act.NO, Act.UNSURE, Act.WAIT, Act.ANGER), (Stance.OBJECTS, Stance.OTHER)),
    **dict.fromkeys((Act.DISPUTE, Act.START_OVER), (Stance.OBJECTS,)),
    **dict.fromkeys(
        (Act.ASIDE, Act.REPORT), (Stance.IDLE, Stance.OBJECTS, Stance.OFFERS, Stance.OTHER)
    ),
    Act.YES: (Stance.AGREES,),
    Act.WISH: (Stance.OFFERS, Stance.OTHER),
    Act.CANCEL: (Stance.DROPS, Stance.OBJECTS),
}
KEEPING = r"\b(?:keep|leave|book|reserve|secure|brew\w*|cooking|(?:me|us) (?:down|in|up))\b"
REQUESTING = r"\b(?:(?:'d|would) (?:\w+ )?like|i (?:want|need)|i'll|(?:can|could|may) (?:i|we))\b"
ALREADY_BOOKED = (
    r"(?<!can )(?<!may )(?<!could )\b(?:i|we)(?: have| had|'ve got| made) an? (?:booking|reserv)|"
    r"\b(?:i|we)(?: have|'ve)? (?:booked|reserved)"
)
KNOWING = r"\b(?:know|tell|what|which|menu|see|ask|wonder\w*|if|whether)\b"


class Example(NamedTuple):
    """A clause, or real words that may be several. Its act is one of `acts`."""

    text: str
    acts: frozenset[Act]
    scope: Scope | None = None
    whole: bool = True  # it is known to be one clause
    stance: Stance | None = None

    @property
    def stances(self) -> set[Stance]:
        """Those that it may have."""
        if self.stance:
            return {self.stance}
        if self.acts == {Act.YES} and re.search(KEEPING, self.text.lower()):
            return {Stance.KEEPS}
        found = {stance for act in self.acts for stance in STANCES.get(act, [Stance.OTHER])}
        if Act.WISH in self.acts and re.search(rf"{CORRECTING}|cancel", self.text.lower()):
            found |= {Stance.OBJECTS, Stance.DROPS}
        return found

    @property
    def variety(self) -> float:
        """How many lines it counts for, since one with alternatives is many sentences."""
        choices = (group.count("|") + 1 for group in re.findall(r"\([^()]*\)", self.text))
        return min(math.prod(choices) ** 0.5, 7)


def lines(name: str) -> list[str]:
    stripped = (line.strip() for line in (HERE / name).read_text().splitlines())
    return [line for line in stripped if line and not line.startswith("#")]


def expand(template: str, chance: random.Random) -> str:
    text = re.sub(r"\(([^()]*\|[^()]*)\)", lambda m: chance.choice(m[1].split("|")), template)
    text = " ".join(re.sub(r"\{(\w+)\}", lambda m: _filler(m[1], chance), text).split())
    return text.replace(" '", "'")


def _filler(kind: str, chance: random.Random) -> str:
    """Most names come from the lexicon, or a rare one would pass for an allergen or an illness."""
    if kind not in ("name", "first", "surname") or chance.random() < 0.3:
        return chance.choice(FILLERS[kind])
    first, last = (chance.choice(names).title() for names in (GIVEN_NAMES, NAMES))
    return {"name": f"{first} {last}", "first": first, "surname": last}[kind]


def written() -> dict[str, list[Example]]:
    """By pool: each act, scope and file of replies, and the harmless look-alikes of emergencies."""
    pools = {
        "harmless": [Example(t, ANY_BUT_EMERGENCY, whole=False) for t in lines("harmless.txt")]
    }
    for act in Act:
        scope = None if act in SUBSTANCE - {Act.ASIDE} else Scope.GENERAL
        pools[act] = [Example(text, frozenset({act}), scope) for text in lines(f"acts/{act}.txt")]
    for scope in Scope:
        pools[scope] = [_scoped(text, scope) for text in lines(f"scopes/{scope}.txt")]
    for name, (stance, acts) in REPLIES.items():
        said = lines(f"stances/{name}.txt")
        pools[name] = [Example(text, frozenset(acts), None, False, stance) for text in said]
    # Chatter that names a value may bear on one.
    pools[Act.ASIDE] = [
        e if "{" in e.text else e._replace(stance=Stance.IDLE) for e in pools[Act.ASIDE]
    ]
    return pools


def _scoped(text: str, scope: Scope) -> Example:
    if scope is Scope.ACTION:
        return Example(text, frozenset({Act.WISH, Act.ASIDE}), scope, whole=False)
    return Example(text, _by_grammar(text, CALM), scope, whole=False)


def _by_grammar(text: str, otherwise: frozenset[Act]) -> frozenset[Act]:
    asks = (
        r"(?i)(?!(?:what|how) about)(?:wh(?:at|en|ere|ich|o|y)|how|is|are|does|did|do (?:i|you))\b"
    )
    return ASKING & otherwise or otherwise if re.match(asks, text) else otherwise


def written_turns(name: str) -> Iterator[list[Example]]:
    for line in lines(name):
        clauses = (clause.split(":", 1) for clause in line.split("|"))
        turn = [Example(text.strip(), frozenset({Act(act.strip())})) for act, text in clauses]
        agrees = {act for e in turn for act in e.acts} - COURTESY == {Act.YES, Act.ASIDE}
        yield [
            e._replace(stance=Stance.IDLE) if agrees and Act.ASIDE in e.acts else e for e in turn
        ]


class Corpus:
    """Real turns, by pool. Short stock phrases in them are labelled as the written ones are."""

    def __init__(self, folder: Path, pools: dict[str, list[Example]]) -> None:
        self._folder, self._stock = folder, {}
        chance = random.Random(0)
        for act in (act for act in Act if act not in SUBSTANCE):
            for example in pools[act] * 8:
                self._stock[_key(expand(example.text, chance))] = act
        self.pools: dict[str, list[list[Example]]] = defaultdict(list)
        for pool, turn in (*self._coffee(), *self._bookings(), *self._intents()):
            self.pools[pool].append(turn)

    def _rows(self, name: str) -> list[dict[str, str]]:
        with (self._folder / name).open(encoding="utf-8") as file:
            return list(csv.DictReader(file))

    def _split(self, text: str, label, scope: Scope | None = None) -> list[Example]:
        turn: list[Example] = []
        for sentence in re.split(r"(?<=[a-z]{2}[.?!]) +", text):
            rest = ""
            for part in (*re.split(r"(?<=,) +", sentence), None):
                act = part and self._stock.get(_key(part))
                if part and not act:
                    rest += f" {part}"
                    continue
                if _key(rest):
                    turn.append(Example(rest.strip(), label(rest.strip()), scope, whole=False))
                if act:
                    turn.append(Example(part, frozenset({act}), Scope.GENERAL))
                rest = ""
        return turn

    def _coffee(self) -> Iterator[tuple[str, list[Example]]]:
        confirmations = self._rows("confirmations.csv")
        seen = {_key(row["text"]) for row in confirmations[1::2]}
        for row in confirmations[::2]:
            drinks = re.search(r"(?i)like an? |latte|espresso|americano|mocha|sure it", row["text"])
            if row["kind"] == "yes" and not drinks:
                yield "agreeing", self._split(row["text"], lambda _: frozenset({Act.YES}))
        for row in self._rows("coffee-talk.csv"):
            text, calls = row["text"], row["calls"]
            if row["speaker"] != "user" or int(row["dialogue"]) % 2 or _key(text) in seen:
                continue
            if "finish_order" not in calls:
                ordered = "add_order" in calls or "update_order" in calls
                yield "coffee", self._split(text, _ordering if ordered else _browsing)
            seen.add(_key(text))

    def _bookings(self) -> Iterator[tuple[str, list[Example]]]:
        for row in self._rows("bookings.csv")[::2]:
            values = any(
                row[slot] for slot in ("date", "time", "people", "first_name", "last_name")
            )
            yield (
                "bookings",
                self._split(row["text"], _replying if row["asked"] and values else _booking),
            )

    def _intents(self) -> Iterator[tuple[str, list[Example]]]:
        acts = {intent: a for a, intents in INTENTS["acts"].items() for intent in intents}
        scopes = {
            intent: Scope(s) for s, intents in INTENTS["scopes"].items() for intent in intents
        }
        for row in self._rows("intents.csv")[::2]:
            text, named = row["text"], acts.get(row["intent"])
            allowed = frozenset(map(Act, named.split())) if named else _by_grammar(text, CALM)
            example = Example(text, allowed, scopes.get(row["intent"]), whole=False)
            yield "steering" if named else "intents", [example]


def _key(text: str) -> str:
    return " ".join(tokenise(text).words).replace("'", "")


def _requests(text: str) -> bool:
    return bool(re.search(REQUESTING, text.lower())) and not re.search(KNOWING, text.lower())


def _ordering(text: str) -> frozenset[Act]:
    return frozenset({Act.WISH}) if _requests(text) else ANY_BUT_EMERGENCY


def _browsing(text: str) -> frozenset[Act]:
    asks = re.search(KNOWING, text.lower()) and text.endswith("?") and "how's" not in text.lower()
    if asks and not re.search(REQUESTING, text.lower()):
        return frozenset({Act.QUESTION, Act.AVAILABILITY})
    return _ordering(text)


def _booking(text: str) -> frozenset[Act]:
    if re.search(ALREADY_BOOKED, text.lower()):
        return ANY_BUT_EMERGENCY if _requests(text) or "," in text else frozenset({Act.REPORT})
    return _ordering(text)


def _replying(text: str) -> frozenset[Act]:
    bare = len(text.split()) < 6 and re.search(r"\d|^\w+( \w+)?\W*$", text)
    return frozenset({Act.WISH, Act.AVAILABILITY}) if bare else _ordering(text)
