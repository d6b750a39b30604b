"""Joins the examples into whole turns, since visitors seldom say one clause alone."""

import random
import re
from collections.abc import Callable, Iterator
from itertools import accumulate
from pathlib import Path

from appliance.language.parse import ASKING, SUBSTANCE, Act, Scope
from scripts.train.tagger.background import background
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
    **{"wish": 22, "question": 9, "emergency": 15, "harmless": 13, "aside": 4, "report": 4},
    **{"restriction": 4, "yes": 6, "no": 2.5, "availability": 3, "general": 3, "cancel": 2},
    "value": 12,
}
# What comes beside a yes. About half of it leaves the yes standing.
BESIDE_A_YES = {
    **{"idle": 30, "aside": 6, "thanks": 3, "yes": 4, "keeps": 2, "drops": 5, "cancel": 1},
    **{"objects": 20, "other": 14, "overheard": 2, "offers": 2, "wish": 3, "value": 3},
    **{"question": 2, "unsure": 1, "restriction": 1, "wait": 1},
}
REPLY = {"offers": 8, "objects": 6, "idle": 2, "drops": 1, "keeps": 1}
BEFORE_A_REPLY = {"filler": 6, "reaction": 2, "no": 1, "idle": 2}
ALONE = 2  # times that each written line comes by itself
PLAIN_YESES = ("yes", "yes", "yes", "yeah", "yeah", "yep", "okay", "right", "sure", "correct")
JOINTS = ("and", "and", "but", "so", "because", "also", "and also", "oh and")


def turns(
    corpus: Path, wordnet: Path, joined: int, chance: random.Random
) -> Iterator[list[Example]]:
    pools = written()
    real = Corpus(corpus / "text", pools).pools
    said = [example.text for pool in real.values() for turn in pool for example in turn]
    for example in background(wordnet, said, chance):
        yield [_marked(example, True, chance)]
    # A value by itself is one line of the files, and the commonest reply of all.
    pools["value"] = [e for e in pools[Act.WISH] if re.fullmatch(r"\{\w+\}", e.text)]

    pools["name"] = [e for e in pools["value"] if e.text in ("{name}", "{first}", "{surname}")]
    shares = {name: list(accumulate(e.variety for e in pool)) for name, pool in pools.items()}

    def draw(weights: dict) -> Example:
        name = chance.choices(list(weights), list(weights.values()))[0]
        return _worded(chance.choices(pools[name], cum_weights=shares[name])[0], chance)

    def marked(turn: list[Example]) -> list[Example]:
        return [_marked(example, example is turn[-1], chance) for example in turn]

    for example in (example for pool in pools.values() for example in pool):
        stock = 1 if example.acts & SUBSTANCE else 2  # these must never be missed
        for _ in range(round(ALONE * max(stock, example.variety))):
            yield marked([_worded(example, chance)])
    for _ in range(joined // 14):
        yield marked([draw({"value": 3, "name": 2})])
    yield from map(marked, list(written_turns("turns.txt")) * 2 * ALONE)
    for _ in range(joined // 3):
        yield marked(_with_a_yes(draw, chance))
    for _ in range(joined // 10):
        yield marked([draw(BEFORE_A_REPLY), draw(REPLY)][chance.random() < 0.5 :])
    for turn in (turn for pool in real.values() for turn in pool if turn):
        yield turn
    yield from real["intents"]  # again, since no other turns are as varied and as harmless
    everyday = [turn for name in ("coffee", "bookings", "agreeing") for turn in real[name] if turn]
    for _ in range(joined):
        turn = [draw(OPENING) for _ in range(chance.choices((0, 1, 2), (3, 6, 1))[0])]
        turn += chance.choice(everyday) if chance.random() < 0.12 else [draw(MAIN)]
        if len(turn) == 1 or chance.random() < 0.3:
            turn.append(draw(CLOSING))
        turn[1:] = [_with_joint(example, chance) for example in turn[1:]]
        yield marked(turn)


def _worded(example: Example, chance: random.Random) -> Example:
    text = expand(example.text, chance)
    if len(text.split()) > 4 and example.acts & SUBSTANCE and chance.random() < 0.06:
        text = re.sub(r" (?:an?|the|is|are|has|have)(?= )", "", text)  # as in a second language
    return example._replace(text=text)


def _with_a_yes(draw: Callable[[dict], Example], chance: random.Random) -> list[Example]:
    """Most yeses are a word or two, and most come first."""
    yeses = [draw({"yes": 1}) for _ in range(chance.choice((1, 1, 3)))]
    yes = min(yeses, key=lambda example: len(example.text))
    if chance.random() < 0.45:
        yes = yes._replace(text=chance.choice(PLAIN_YESES))
    turn = [draw(BESIDE_A_YES)]
    if chance.random() < 0.25:
        turn.insert(chance.randrange(2), draw({"idle": 3, "yes": 2, "thanks": 1, "filler": 1}))
    turn[-1] = _with_joint(turn[-1], chance)
    turn.insert(0 if chance.random() < 0.85 else len(turn), yes)
    return [draw({"filler": 3, "reaction": 1}), *turn] if chance.random() < 0.12 else turn


def _with_joint(example: Example, chance: random.Random) -> Example:
    if not example.acts <= SUBSTANCE or chance.random() > 0.22:
        return example
    return example._replace(text=f"{chance.choice(JOINTS)} {example.text}")


def _marked(example: Example, last: bool, chance: random.Random) -> Example:
    """With the mark that a careful transcript might have. Training takes marks away again."""
    if example.text[-1:] in ",.?!" or example.text == "help":
        return example
    inverted = re.match(r"(?:\w+ )?(?:can|could|would|will|may|what|how|is|are|do) ", example.text)
    asks = 0.8 if example.acts <= ASKING or inverted else 0.04
    mark = "?" if chance.random() < asks else chance.choice(".......!" if last else ",,.")
    return example._replace(text=example.text + mark)
