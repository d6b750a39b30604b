"""The terms of a turn: the menu's names, the cues of cues.toml, and words that are neither."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from appliance.language.en.orders.cues import Role
from appliance.language.en.orders.vocabulary import HEAD, Meaning

NAMES = (Role.ITEM, Role.OPTION)
_NOTHING = Meaning()


@dataclass(frozen=True)
class Term:
    """A phrase with one role. A name may be both an item's and an option's, until it is settled."""

    role: Role
    said: str = ""
    start: int = 0
    end: int = 0
    number: int = 0
    items: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    item_rank: int = _NOTHING.rank
    option_rank: int = _NOTHING.rank
    cue: Role | None = None  # what it would be, were it not on the menu
    touches: bool = False  # not even a small word parts it from the term before

    @property
    def exact(self) -> bool:
        return (self.item_rank if self.role is Role.ITEM else self.option_rank) < HEAD

    @property
    def plural(self) -> bool:
        return bool(re.search(r"[^s]s$", self.said))

    @property
    def several(self) -> bool:
        """As "lattes" are, where "fries" may be one."""
        return (
            self.exact
            and self.plural
            and bool(self.items)
            and not self.items[0].lower().endswith("s")
        )

    def joined(self, later: "Term") -> "Term":
        return replace(self, said=f"{self.said} {later.said}", end=later.end)

    def as_role(self, role: Role) -> "Term":
        items, options = self.items * (role is Role.ITEM), self.options * (role is Role.OPTION)
        return replace(self, role=role, items=items, options=options)


def role_at(terms: Sequence[Term], index: int) -> Role:
    return terms[index].role if 0 <= index < len(terms) else Role.STOP
