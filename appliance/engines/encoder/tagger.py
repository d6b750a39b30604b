"""Scores each word of a turn for its clause's act: a small recurrent network on top of MiniLM."""

from collections.abc import Sequence

from appliance.engines.encoder import SentenceEncoder
from appliance.engines.onnx import open_session
from appliance.language.en.parser import TAGGER_FILE, Floats, Tags


class ActTagger:
    def __init__(self, encoder: SentenceEncoder) -> None:
        self._encoder, self._session = encoder, open_session(TAGGER_FILE)

    def tag(self, words: Sequence[str], marks: Floats) -> Tags:
        inputs = {"words": self._encoder.encode_words(words)[None], "marks": marks[None]}
        return Tags(*(scores[0] for scores in self._session.run(Tags._fields, inputs)))
