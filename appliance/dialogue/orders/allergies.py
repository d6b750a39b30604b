"""What the tables say of a line's allergens and tags. An empty cell is unknown, and never none."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from appliance.dialogue.orders.menu import MenuCard, Product
from appliance.dialogue.orders.order import Line, chosen, line_in_words
from appliance.language.en.orders.allergens import allergens_in, telling_words
from appliance.language.en.orders.cues import DIETS, RULED_OUT, holds, stems
from appliance.language.en.orders.wants import Pick
from appliance.language.en.spoken import listed
from appliance.settings.menu import OrderWording
from appliance.settings.template import fill


class AllergenFindings(NamedTuple):
    listed: list[str]  # as the tables write them
    unsure: list[str]  # the item and options about which nothing can be promised


def parts_of(menu: MenuCard, line: Line) -> list[Product]:
    """A size is only more of the same, unless its row says otherwise."""
    options = [o for o, _ in chosen(menu, line) if not o.is_size or o.allergens]
    return [menu.items[line.item], *options]


def findings(menu: MenuCard, line: Line, feared: Collection[str] | None) -> AllergenFindings:
    """Of the `feared` allergens, or of all. "Almond slice" is doubted, whatever its cell omits."""
    found, unsure = [], []
    # The "milk" of a latte's description is its default option, which may have been replaced.
    defaults = [o for o in menu.options_of(line.item).values() if o.default]
    explained = allergens_in(", ".join(name for o in defaults for name in o.allergens or ()))
    doubted = {a for a in feared or () if allergens_in(a).isdisjoint(explained)}
    for part in parts_of(menu, line):
        own = [a for a in part.allergens or () if feared is None or _names(a, feared)]
        found += own
        suggested = _names(f"{part.name}, {getattr(part, 'description', '')}", doubted)
        if part.allergens is None or (
            suggested and not own and not _is_free_of(part, feared or ())
        ):
            unsure.append(part.name)
    return AllergenFindings(list(dict.fromkeys(found)), unsure)


def _names(text: str, feared: Collection[str]) -> bool:
    return not allergens_in(text, feared).isdisjoint(feared)


def _is_free_of(part: Product, feared: Collection[str]) -> bool:
    return any("free" in stems(tag) and allergens_in(tag).issuperset(feared) for tag in part.tags)


def tags_in(menu: MenuCard, text: str) -> list[str]:
    said = stems(text)
    known = {stems(tag): tag for tag in (*DIETS, *menu.tags)}
    return [tag for words, tag in known.items() if holds(said, words)]


def unmarked(menu: MenuCard, line: Line, tag: str) -> list[str]:
    """The parts of a line that lack a tag. What is vegan is vegetarian."""
    enough = {stems(tag), *([stems("vegan")] if stems(tag) == stems("vegetarian") else [])}
    parts = parts_of(menu, line)
    parts = parts if any(stems(diet) == stems(tag) for diet in DIETS) else parts[:1]
    return [part.name for part in parts if enough.isdisjoint(map(stems, part.tags))]


def against(menu: MenuCard, line: Line, tag: str) -> list[str]:
    """The listed allergens that a diet rules out: barley for gluten free, milk for vegan."""
    feared = allergens_in(tag).union(RULED_OUT.get(tag, ()))
    return findings(menu, line, feared).listed


def ways_to_have(menu: MenuCard, line: Line, feared: Collection[str] | None) -> list[Line]:
    """The line with each choice of a required group that is still open, if the choice matters."""
    options = menu.options_of(line.item).values()
    groups = {o.kind for o in options if o.required} - {o.kind for o, _ in chosen(menu, line)}
    plain, found = findings(menu, line, feared), []
    for group in sorted(groups):
        picks = [Pick((o.name,)) for o in options if o.kind == group and not o.sold_out]
        ways = [replace(line, picks=(*line.picks, pick)) for pick in picks]
        if any(findings(menu, way, feared) != plain for way in ways):
            found += ways
    return found or [line]


def clashes(
    menu: MenuCard, lines: Sequence[Line], stated: str, wording: OrderWording
) -> Iterator[str]:
    """A sentence for each thing that someone who has stated these restrictions should know."""
    diets = [tag for tag in tags_in(menu, stated) if not allergens_in(tag)]
    feared = allergens_in(stated) | (telling_words(stated) - telling_words(" ".join(diets)))
    for line in lines:
        found = findings(menu, line, feared)
        if found.listed:
            yield fill(wording.clash, item=line.item, allergens=listed(found.listed, "and"))
        elif found.unsure and (allergens_in(stated) or not diets):
            yield fill(wording.allergens_unknown, item=listed(found.unsure, "and"))
        for diet in diets:
            if lacking := unmarked(menu, line, diet):
                yield fill(wording.not_marked, item=lacking[0], tag=diet)
            if ruled_out := [a for a in against(menu, line, diet) if a not in found.listed]:
                item = line_in_words(menu, line, counted=False)
                yield fill(wording.clash, item=item, allergens=listed(ruled_out, "and"))
