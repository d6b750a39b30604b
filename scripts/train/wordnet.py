"""Makes appliance/language/en/wordnet.npz from WordNet 3.0 (Debian's `wordnet-base`).

Usage: python -m scripts.train.wordnet [/usr/share/wordnet]
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from appliance.language.en.wordnet import FILE, LONGEST_WORD

PARTS = {"noun": "1", "verb": "2", "adj": "35", "adv": "4"}  # with their codes in sense keys
MOST_SENSES = {"noun": 4, "verb": 3, "adj": 1, "adv": 0}  # rarer ones make false synonyms


def lines(path: Path) -> Iterator[list[str]]:
    return (line.split() for line in path.read_text().splitlines() if not line.startswith(" "))


def synsets(folder: Path) -> tuple[dict[tuple[str, str], int], list[int], list[int]]:
    """Each synset's number, and by that number its first hypernym and its lexicographer file."""
    rows = [(part, row) for part in PARTS for row in lines(folder / f"data.{part}")]
    numbers = {(part, row[0]): number for number, (part, row) in enumerate(rows, 1)}
    parents, categories = [0], [0]
    for part, row in rows:
        pointers = row[: row.index("|")]
        above = [pointers[at + 1] for at, mark in enumerate(pointers) if mark in ("@", "@i")]
        parents.append(numbers[part, above[0]] if above else 0)
        categories.append(int(row[1]))
    return numbers, parents, categories


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wordnet", type=Path, nargs="?", default=Path("/usr/share/wordnet"))
    folder = parser.parse_args().wordnet
    numbers, parents, categories = synsets(folder)
    senses: dict[str, list[int]] = defaultdict(list)
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for part, most in MOST_SENSES.items():
        for word, _, count, *rest in lines(folder / f"index.{part}"):
            if word.isalpha() and len(word) <= LONGEST_WORD:
                senses[word] += [numbers[part, offset] for offset in rest[-int(count) :][:most]]
                uses[word][part] += int(count)
    for key, _, count in lines(folder / "cntlist.rev"):
        word, code = key.split("%")
        uses[word][next(part for part, codes in PARTS.items() if code[0] in codes)] += int(count)
    words = sorted(senses)
    irregular = {
        form: base
        for part in ("verb", "noun")
        for form, base, *_ in lines(folder / f"{part}.exc")
        if base in senses and form.isalpha() and uses[base].total() > 3 + uses[form].total()
    }
    width = sum(MOST_SENSES.values())
    np.savez_compressed(
        FILE,
        words=np.array(words, "S"),
        senses=np.array([senses[w] + [0] * (width - len(senses[w])) for w in words], np.int32),
        uses=np.array([[min(uses[w][part], 9999) for part in PARTS] for w in words], np.int16),
        parents=np.array(parents, np.int32),
        categories=np.array(categories, np.int8),
        irregular=np.array(sorted(irregular.items()), "S"),
    )


if __name__ == "__main__":
    main()
