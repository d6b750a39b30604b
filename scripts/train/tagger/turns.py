"""Joins the examples into whole turns, since visitors seldom say one clause alone."""

import random
import re
from collections.abc import Iterator
from pathlib import Path

from appliance.language.parse import ASKING, SUBSTANCE, Act, Scope
from scripts.train.tagger.examples import Corpus, Example, expand, written, written_turns

# Pools, with how often each comes in that place.
OPENING = {
    **{"filler": 8, "greeting": 4, "yes": 4, "no": 4, "aside": 6, "report": 2, "restriction": 1},
    **{"reaction": 1, "thanks": 1, "wait": 1, "unsure": 1, "harmless": 1, "value": 1},
}
CLOSING = {
    **{"filler": 3, "thanks": 4, "aside": 5, "question": 3, "restriction": 2, "wish": 3},
    **{"report": 1, "goodbye": 1, "finished": 1, "unsure": 1, "harmless": 1},
}
MAIN = {
    **dict.fromkeys(Act, 1.2),
    **dict.fromkeys(Scope, 1.2),
    **{"wish": 22, "question": 9, "emergency": 11, "harmless": 8, "aside": 4, "report": 4},
    **{"restriction": 4, "yes": 6, "no": 2.5, "availability": 3, "general": 3, "cancel": 2},
    "value": 12,
}
ALONE = 2  # times that each written line comes by itself
JOINTS = ("and", "and", "but", "so", "because", "also", "and also", "oh and")


def turns(corpus: Path, joined: int, chance: random.Random) -> Iterator[list[Example]]:
    pools = written()
    real = Corpus(corpus / "text", pools).pools
    # A value by itself is one line of the files, and the commonest reply of all.
    pools["value"] = [e for e in pools[Act.WISH] if re.fullmatch(r"\{\w+\}", e.text)]

    def draw(weights: dict) -> Example:
        example = chance.choice(pools[chance.choices(list(weights), list(weights.values()))[0]])
        return example._replace(text=expand(example.text, chance))

    for example in (example for pool in pools.values() for example in pool):
        # Stock phrases must never be missed, and a line with alternatives is many sentences.
        more = not example.acts & SUBSTANCE or example.text.count("|") > 2
        for _ in range(ALONE * (3 if more else 1)):
            yield [_marked(example._replace(text=expand(example.text, chance)), True, chance)]
    pools["name"] = [e for e in pools["value"] if e.text in ("{name}", "{first}", "{surname}")]
    for _ in range(joined // 14):
        yield [_marked(draw({"value": 3, "name": 2}), True, chance)]
    for turn in written_turns() * 2 * ALONE:
        yield [_marked(example, example is turn[-1], chance) for example in turn]
    for turn in (turn for pool in real.values() for turn in pool if turn):
        yield turn
    everyday = [turn for name in ("coffee", "bookings", "agreeing") for turn in real[name] if turn]
    for _ in range(joined):
        turn = [draw(OPENING) for _ in range(chance.choices((0, 1, 2), (3, 6, 1))[0])]
        turn += chance.choice(everyday) if chance.random() < 0.12 else [draw(MAIN)]
        if len(turn) == 1 or chance.random() < 0.3:
            turn.append(draw(CLOSING))
        turn[1:] = [_with_joint(example, chance) for example in turn[1:]]
        yield [_marked(example, example is turn[-1], chance) for example in turn]


def _with_joint(example: Example, chance: random.Random) -> Example:
    if not example.acts <= SUBSTANCE or chance.random() > 0.22:
        return example
    return example._replace(text=f"{chance.choice(JOINTS)} {example.text}")


def _marked(example: Example, last: bool, chance: random.Random) -> Example:
    """With the mark that a careful transcript might have. Training takes marks away again."""
    if example.text[-1:] in ",.?!":
        return example
    inverted = re.match(r"(?:\w+ )?(?:can|could|would|will|may|what|how|is|are|do) ", example.text)
    asks = 0.8 if example.acts <= ASKING or inverted else 0.04
    mark = "?" if chance.random() < asks else "." if last else chance.choice(",,.")
    return example._replace(text=example.text + mark)
