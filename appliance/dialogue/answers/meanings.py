"""Scores a sentence against groups of wordings, by meaning."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from appliance.language.en.incidentals import FRAMES, QUESTIONS

Vectors = NDArray[np.float32]
Embed = Callable[[str], Vectors]

_INCIDENTAL_WEIGHT = 20
_WORDING_WEIGHT = 0.3
_WORDINGS_AT_FULL_WEIGHT = 120
_USUAL_BACKGROUND = 0.15


def plain(text: str) -> str:
    """Recognisers punctuate at random, and a full stop moves an embedding."""
    return " ".join(text.lower().replace("\u2019", "'").split()).rstrip(".?! ")


def _unit(vectors: Vectors) -> Vectors:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True), np.float32)


class Meanings:
    def __init__(self, groups: Sequence[Sequence[str]], embed: Embed) -> None:
        wordings = [np.array([embed(plain(text)) for text in group]) for group in groups]
        self._focus = _focus(wordings, embed)
        self._focused = _unit(np.array([_unit(w @ self._focus).mean(axis=0) for w in wordings]))
        self._whole = _unit(np.array([group.mean(axis=0) for group in wordings]))
        self._wordings = np.concatenate(wordings)
        self._starts = np.cumsum([0, *map(len, wordings)])[:-1]

    def scores(self, vector: Vectors) -> tuple[Vectors, Vectors]:
        """For each group: whether it is on that topic at all, and a score to rank those that are.

        The first ignores incidentals. The second does not, since two answers may differ in no more.
        """
        topical = self._focused @ _unit(vector @ self._focus)
        # A sentence that is a little like every group is about the trade, and about none of them.
        background = (topical.sum() - topical + 5 * _USUAL_BACKGROUND) / (len(topical) + 4)
        fit = topical - (np.minimum(background, 2 * _USUAL_BACKGROUND) - _USUAL_BACKGROUND)
        # A group's mean can lie far from its one odd wording.
        nearest = np.maximum.reduceat(self._wordings @ vector, self._starts)
        likeness = 0.75 * topical + 0.25 * (self._whole @ vector)
        verbatim = 2 * nearest - 1.05
        return np.maximum(fit, verbatim), np.maximum(likeness, verbatim)

    def twins(self, least: float) -> list[tuple[int, int]]:
        """Pairs of groups that are at least this alike."""
        alike = np.triu(self._whole @ self._whole.T, 1)
        return [(int(first), int(second)) for first, second in np.argwhere(alike >= least)]


def _focus(wordings: Sequence[Vectors], embed: Embed) -> Vectors:
    """A map that shrinks the directions in which wordings of one question differ."""
    bare = np.mean([embed(question) for question in QUESTIONS], axis=0)
    framed = [np.mean([embed(frame.format(q)) for q in QUESTIONS], axis=0) for frame in FRAMES]
    shifts = np.array(framed) - bare
    spread = np.concatenate([group - group.mean(axis=0) for group in wordings])
    weight = _WORDING_WEIGHT * min(1, _WORDINGS_AT_FULL_WEIGHT / len(spread))
    scatter = _INCIDENTAL_WEIGHT * shifts.T @ shifts + weight * spread.T @ spread
    sizes, directions = np.linalg.eigh(scatter)
    return np.asarray(directions / np.sqrt(1 + sizes), np.float32)
