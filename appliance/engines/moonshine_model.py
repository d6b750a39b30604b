"""Moonshine's two networks and its vocabulary."""

from collections import defaultdict
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from appliance.engines.onnx import open_session
from appliance.engines.wordlists import plain
from appliance.errors import ApplianceError
from appliance.sound import Samples

Floats = NDArray[np.float32]

START, END = 1, 2
FIRST_BYTE, FIRST_PIECE, LAST_PIECE = 3, 259, 31_999
SPACE = "\u2581"


class Vocabulary:
    def __init__(self, file: Path) -> None:
        self._pieces = _read_pieces(file)
        self._ids = {self._pieces[token]: token for token in range(FIRST_PIECE, LAST_PIECE + 1)}
        self.plain = [plain(self.text([token])) for token in range(len(self._pieces))]
        self.spelling: dict[str, list[int]] = defaultdict(list)  # plain text to its tokens
        for token in self._ids.values():
            if self._pieces[token].replace(SPACE.encode(), b"").isascii():
                self.spelling[self.plain[token].strip()].append(token)

    def text(self, tokens: list[int] | tuple[int, ...]) -> str:
        pieces = (self._pieces[token] for token in tokens if FIRST_BYTE <= token <= LAST_PIECE)
        return b"".join(pieces).decode(errors="ignore").replace(SPACE, " ")

    def starts_word(self, token: int) -> bool:
        return self._pieces[token].startswith(SPACE.encode())

    def tokens(self, text: str) -> list[int]:
        return [token for word in text.split() for token in self._merge(SPACE + word)]

    def _merge(self, word: str) -> list[int]:
        """Byte-pair encoding. The vocabulary lists its pieces in the order of their merging."""
        parts = [letter.encode() for letter in word]
        while merges := [
            (self._ids[a + b], at)
            for at, (a, b) in enumerate(pairwise(parts))
            if a + b in self._ids
        ]:
            at = min(merges)[1]
            parts[at : at + 2] = [parts[at] + parts[at + 1]]
        return [self._ids[part] for part in parts if part in self._ids]


def _read_pieces(file: Path) -> list[bytes]:
    """Each piece is a length of one or two bytes, then its text."""
    try:
        data = file.read_bytes()
    except OSError as error:
        raise ApplianceError(f"{file} cannot be read: run `appliance models fetch`") from error
    pieces, at = [], 0
    while at < len(data) - 1:
        length, at = data[at], at + 1
        if length >= 128:
            length, at = data[at] * 128 + length - 128, at + 1
        pieces.append(data[at : at + length])
        at += length
    if len(pieces) <= LAST_PIECE:
        raise ApplianceError(f"{file} is damaged: run `appliance models fetch`")
    return pieces


class Moonshine:
    def __init__(self, folder: Path) -> None:
        self.vocabulary = Vocabulary(folder / "tokenizer.bin")
        self.encoder = open_session(folder / "encoder_model.ort")
        self.decoder = open_session(folder / "decoder_model_merged.ort")
        self.empty_cache = {
            entry.name: np.zeros((0, entry.shape[1], 1, entry.shape[3]), np.float32)
            for entry in self.decoder.get_inputs()
            if entry.name.startswith("past")
        }


class Decoding:
    """One sound, encoded, and the decoder's memory of the rows of tokens given so far."""

    def __init__(self, model: Moonshine, audio: Samples) -> None:
        self._decoder = model.decoder
        mask = np.ones((1, len(audio)), np.int64)
        states = model.encoder.run(None, {"input_values": audio[None], "attention_mask": mask})[0]
        self.states: Floats = states[0]  # one row for each 24 ms
        self._sound = {"encoder_hidden_states": states, "encoder_attention_mask": mask}
        self._cache = dict(model.empty_cache)
        self._started = False
        self.first: Floats = np.zeros(0, np.float32)  # log-probabilities of the first token

    def feed(self, tokens: ArrayLike) -> Floats:
        """Add [row, position] tokens. Returns log-probabilities of the token after each."""
        logits, *present = self._decoder.run(
            None,
            {"input_ids": tokens, "use_cache_branch": [self._started]} | self._sound | self._cache,
        )
        for name, value in zip(self._cache, present, strict=True):
            # The sound's own keys are made once, and one copy is broadcast over all rows.
            if "decoder" in name or not self._started:
                self._cache[name] = value
        logits -= logits.max(axis=-1, keepdims=True)
        logits -= np.log(np.exp(logits).sum(axis=-1, keepdims=True))
        if not self._started:
            self.first, self._started = logits[0, 0], True
        return np.asarray(logits, np.float32)

    def score(self, rows: list[list[int]]) -> list[float]:
        """The log-probability of each whole row of tokens. Forgets the rows given before."""
        longest = max(map(len, rows))
        self.keep([0] * len(rows), 1)
        odds = self.feed([row[:-1] + [END] * (longest - len(row)) for row in rows])
        return [
            float(self.first[row[0]] + odds[at, range(len(row) - 1), row[1:]].sum())
            for at, row in enumerate(rows)
        ]

    def keep(self, rows: list[int], length: int) -> None:
        """Go on from the first `length` tokens of these rows, which may repeat."""
        for name, value in self._cache.items():
            if "decoder" in name:
                self._cache[name] = value[rows, :, :length]
