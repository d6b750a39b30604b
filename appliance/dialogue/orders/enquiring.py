"""Reads a question against the menu: its kind, and the lines and options that it is about."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from appliance.dialogue.orders.allergies import tags_in
from appliance.dialogue.orders.menu import Option
from appliance.dialogue.orders.order import Line, Offer
from appliance.dialogue.orders.picking import with_picks
from appliance.dialogue.orders.pointing import pointed_at
from appliance.dialogue.step_context import StepContext
from appliance.language.en.orders import enquiries
from appliance.language.en.orders.allergens import allergens_named, telling_words
from appliance.language.en.orders.cues import WORD, Role, stem
from appliance.language.en.orders.cutting import find_terms
from appliance.language.en.orders.enquiries import ASKING_WORDS, Enquiry, enquiry_of
from appliance.language.en.orders.naming import AMOUNTS, Till, settle_names
from appliance.language.en.orders.reading import read_order
from appliance.language.en.orders.terms import Term, role_at
from appliance.language.en.orders.wants import Pick, Want
from appliance.language.en.text import normalise, search

MOST_ANSWERED = 4  # items in one answer
_PUTTING_ON = (Role.WITH, Role.ON, Role.ALSO, Role.WITHOUT, Role.EXTRA)


@dataclass(frozen=True)
class Answered:
    sentences: Sequence[str]  # none, if the read-back or the open question is the answer
    subjects: Sequence[Line] = ()  # so that "does it have nuts?" or "I'll take two" may follow
    offering: str = ""  # the question with which they are offered
    read_again: bool = False
    in_part: bool = False  # the question had words that the menu does not explain
    text: str = ""
    topic: str = ""


class MenuQuestion:
    """What one question is about."""

    def __init__(self, step: StepContext, text: str, earlier: str = "") -> None:
        """A follow-up asks of something else what the `earlier` question asked."""
        self.step, self.menu, self.wording = step, step.menu, step.order_wording
        self.lines = (
            [x for x in step.order.lines if x.item in self.menu.items] if step.ordering else []
        )
        said, self.text = normalise(text), normalise(earlier or text)
        self.kind, self.tags = enquiry_of(self.text), tags_in(self.menu, self.text)
        allergens = self._allergens_asked()
        self.allergens = list(dict.fromkeys(allergens.values()))
        taken = set() if earlier else {*allergens, *self._asking_words()}
        till = Till(self.menu.words, [line.item for line in self.lines])
        terms = settle_names(find_terms(said, till.menu, taken), till)
        self.wants = read_order(terms, till.menu).wants
        self.named = [want for want in self.wants if want.items and not want.unknown]
        self.picks = [pick for want in self.wants if not want.named for pick in want.picks]
        self.pointing = bool(earlier) or any(t.role in (Role.PRONOUN, Role.POINTING) for t in terms)
        self.strange = [term.said for term in terms if term.role is Role.UNKNOWN]

    @property
    def has_subject(self) -> bool:
        return bool(self.named or self.pointing)

    def _asking_words(self) -> set[int]:
        """Where they start. In "is the vegan burger vegan?", only the second one asks."""
        terms = find_terms(self.text, self.menu.words)
        names = [t for t in terms if t.exact and (t.items or (t.options and not self.tags))]
        asking = ASKING_WORDS | telling_words(" ".join(self.tags))
        found = (w for w in WORD.finditer(self.text) if {w[0].lower(), stem(w[0])} & asking)
        return {word.start() for word in found if not _is_in(word.start(), names)}

    def _allergens_asked(self) -> dict[int, str]:
        """In "is there milk in it?", milk is no option. In "do you have oat milk?", it is."""
        asks = self.kind in (Enquiry.WHETHER, Enquiry.OTHER, Enquiry.ALLERGENS)
        if self.kind is Enquiry.PRICE or not (asks or search(enquiries.CONTAINING, self.text)):
            return {}
        terms = find_terms(self.text, self.menu.words)
        names = [
            term
            for index, term in enumerate(terms)
            if (term.exact and " " in term.said)
            or (term.items and role_at(terms, index - 1) in (Role.DEFINITE, Role.ARTICLE))
        ]
        found = allergens_named(self.text, self.menu.allergen_words)
        asked = {at: word for at, word in found if not _is_in(at, names)}
        # The cheese of "is the taco with cheese vegan?" is an option, since more is asked.
        others = {at: word for at, word in asked.items() if not _is_in(at, _put_on(terms))}
        general = self.kind is Enquiry.ALLERGENS or search(enquiries.FOR_ME, self.text)
        return others if others or self.tags or general else asked

    def subjects(self) -> list[Line]:
        """What is named, with the options of its line if it is ordered. Else what "it" may be."""
        if any(want.named for want in self.wants):
            # "If I add satay, does the burger have nuts?"
            loose = tuple(self.picks) if self.allergens or self.tags else ()
            named = [(line, want) for want in self.named for line in self._named_by(want)]
            return [self._with(line, loose + want.picks) for line, want in named]
        if (spoken_of := self.step.visit.spoken_of) is not None:
            lines = [replace(spoken_of.line, id=0, items=(item,)) for item in spoken_of.line.items]
        else:
            want = replace(next((w for w in self.wants if w.points), Want()), after=())
            focus = self.step.order.focus if self.step.ordering else ()
            lines = list(pointed_at(self.menu, self.lines, want, focus, ()).lines)
        return [self._with(line, self.picks) for line in lines if line.item in self.menu.items]

    def _named_by(self, want: Want) -> list[Line]:
        ordered = [line for line in self.lines if line.item in want.items and want.points]
        return ordered or [
            Line(0, 0, (item,), want.count or 1, said=want.said) for item in want.items
        ]

    def _with(self, line: Line, picks: Sequence[Pick]) -> Line:
        return with_picks(self.menu, line, picks)[0]

    def options(self, names: Sequence[str] | None = None) -> list[Option]:
        """By default those that are asked about. The rows for what is ordered go first."""
        names = [name for pick in self.picks for name in pick.names] if names is None else names
        own = [o for line in self.lines for o in self.menu.options_of(line.item).values()]
        return list({o.name: o for o in (*self.menu.options, *own) if o.name in names}.values())


def _put_on(terms: Sequence[Term]) -> list[Term]:
    """The options that describe an item: "with cheese and cream", "on flour", "a cheese taco"."""
    found, listing = [], False
    for index, term in enumerate(terms):
        following = terms[index + 1] if terms[index + 1 :] else Term(Role.STOP)
        if term.options and following.said.lower() != "free":
            found += [term] * (listing or bool(following.items and following.touches))
        elif term.role not in (Role.AND, Role.COMMA, Role.ARTICLE, Role.DEFINITE):
            listing = term.role in _PUTTING_ON or (listing and term.role in AMOUNTS)
    return found


def _is_in(at: int, terms: Sequence[Term]) -> bool:
    return any(term.start <= at < term.end for term in terms)


def as_offer(subjects: Sequence[Line]) -> Offer | None:
    """Only what is not ordered yet, and is one thing or a choice of things."""
    if not subjects or any(x.id or x.said != subjects[0].said for x in subjects):
        return None
    return Offer(replace(subjects[0], items=tuple(item for x in subjects for item in x.items)))
