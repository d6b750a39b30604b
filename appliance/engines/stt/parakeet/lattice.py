"""Runs the transducer a token at a time, as if it were an autoregressive decoder.

A transducer moves through the frames, and at each one emits a token or a blank and skips ahead.
Summing over all those paths gives the probability of the next token after any prefix. So Parakeet
can be searched in step with Moonshine, and can score a given text.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from appliance.engines import Floats, Steps
from appliance.engines.stt.parakeet import graphs
from appliance.engines.stt.parakeet.model import LONGEST_DURATION, Parakeet

FLOOR = 1e-7  # no probability is less, so that one recogniser cannot rule a text out
_NEGLIGIBLE = 1e-4
_FRAMES_AT_ONCE = 6
_TOKENS_PER_FRAME = 2  # on average: a transcript with more has fallen into a loop


class Prefix(NamedTuple):
    """What may follow some tokens. Punctuation counts as a blank."""

    memory: list[Floats]  # the predictor's
    frames: np.ndarray  # at which the next token may be emitted
    emissions: Floats  # [frame, token]: the probability that this is the next, and there
    durations: Floats  # [frame, duration]
    end: float  # the probability that nothing follows


class Lattice:
    """The paths through one sound's frames."""

    def __init__(self, model: Parakeet, frames: Floats) -> None:
        self._model, self._frames = model, frames
        self._silent = model.silent

    def transcript(self) -> Steps[str]:
        """The likeliest token at each step."""
        pieces, frame, tokens = self._model.pieces, 0, list[int]()
        prediction, memory = self._first_prediction()
        emitted = set[tuple[int, int]]()  # a token twice at one frame is the start of a loop
        while frame < len(self._frames) and len(tokens) < _TOKENS_PER_FRAME * len(self._frames):
            odds, durations = self._joint(frame, 1, prediction[0])
            token, duration = int(odds.argmax()), int(durations.argmax())
            is_new = bool(pieces[token]) and (frame, token) not in emitted
            emitted.add((frame, token))
            frame += duration if is_new else max(duration, 1)
            if is_new:
                yield
                tokens.append(token)
                prediction, memory = self._predict([token], memory)
        return "".join(pieces[token] for token in tokens).strip()

    def start(self) -> Prefix:
        prediction, memory = self._first_prediction()
        arrivals = np.zeros(len(self._frames) + LONGEST_DURATION + 1)
        arrivals[0] = 1
        return self._explore(arrivals, prediction[0], [part[0] for part in memory])

    def extend(
        self, prefixes: Sequence[Prefix], tokens: Sequence[int], emitted: Sequence[Floats]
    ) -> list[Prefix]:
        """Add a token to each. `emitted` is its probability at each of the prefix's frames."""
        memory = [np.stack(parts) for parts in zip(*(p.memory for p in prefixes), strict=True)]
        predictions, memory = self._predict(tokens, memory)
        return [
            self._explore(self._arrivals(prefix, odds), predictions[row], [m[row] for m in memory])
            for row, (prefix, odds) in enumerate(zip(prefixes, emitted, strict=True))
        ]

    def follow(
        self, prefixes: Sequence[Prefix], spellings: Sequence[Sequence[int]]
    ) -> Steps[tuple[list[Prefix], np.ndarray]]:
        """Add some tokens to each. Also returns their log-probability."""
        after, scores = list(prefixes), np.zeros(len(prefixes))
        for at in range(max(map(len, spellings))):
            yield
            rows = [row for row, spelling in enumerate(spellings) if at < len(spelling)]
            tokens = [spellings[row][at] for row in rows]
            emitted = [after[row].emissions[:, spellings[row][at]] for row in rows]
            scores[rows] += np.log([odds.sum() + FLOOR for odds in emitted])
            extended = self.extend([after[row] for row in rows], tokens, emitted)
            for row, prefix in zip(rows, extended, strict=True):
                after[row] = prefix
        return after, scores

    def _arrivals(self, prefix: Prefix, emitted: Floats) -> np.ndarray:
        """How likely each frame is to be the next, given that the token was emitted."""
        arrivals = np.zeros(len(self._frames) + LONGEST_DURATION + 1)
        for duration, odds in enumerate(prefix.durations.T):
            arrivals[prefix.frames + duration] += emitted * odds
        arrivals[-1] += 1e-30
        return np.asarray(arrivals / arrivals.sum())

    def _explore(self, arrivals: np.ndarray, prediction: Floats, memory: list[Floats]) -> Prefix:
        """Follow the blanks from every frame that is likely to be reached."""
        count, frames = len(self._frames), list[int]()
        emissions = [np.zeros((0, len(self._silent)), np.float32)]
        durations = [np.zeros((0, LONGEST_DURATION + 1), np.float32)]
        frame = 0
        while len(ahead := np.flatnonzero(arrivals[frame:count] > _NEGLIGIBLE)):
            frame += int(ahead[0])
            odds, lasts = self._joint(frame, _FRAMES_AT_ONCE, prediction)
            for skips in lasts * (odds @ self._silent)[:, None]:
                skips[1] += skips[0]  # a blank moves on by a frame at least
                arrivals[frame + 1 : frame + len(skips)] += arrivals[frame] * skips[1:]
                frames.append(frame)
                frame += 1
            emissions.append(odds * arrivals[frame - len(odds) : frame, None].astype(np.float32))
            durations.append(lasts)
        reached, end = np.array(frames, int), float(arrivals[count:].sum())
        return Prefix(memory, reached, np.concatenate(emissions), np.concatenate(durations), end)

    def _joint(self, first: int, count: int, prediction: Floats) -> list[Floats]:
        inputs = {"frames": self._frames[first : first + count], "prediction": prediction}
        return list(self._model.joint.run(None, inputs))

    def _first_prediction(self) -> tuple[Floats, list[Floats]]:
        empty = np.zeros((1, graphs.PREDICTOR_WIDTH), np.float32)
        return self._predict([self._model.ids[""]], [empty] * len(graphs.MEMORY))

    def _predict(self, tokens: Sequence[int], memory: list[Floats]) -> tuple[Floats, list[Floats]]:
        inputs = dict(zip(graphs.MEMORY, memory, strict=True))
        inputs["x"] = self._model.embeddings[list(tokens)]
        prediction, *memory = self._model.predictor.run(None, inputs)
        return prediction, memory
