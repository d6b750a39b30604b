"""What a silence is likely to be, by the small networks that scripts/train/turn_end makes."""

from itertools import dropwhile
from typing import NamedTuple

from appliance.engines import Floats
from appliance.engines.encoder import SentenceEncoder
from appliance.engines.overlap.classifiers import Networks, stored_networks
from appliance.language.en.parser import tokenise
from appliance.language.en.patterns import LACKS_ITS_OBJECT
from appliance.language.en.phrases import STALLING
from appliance.language.en.text import search
from appliance.language.parse import Parse
from appliance.turns.end_features import heard_features, parse_features, softmax, word_features

FILE = "end_model.npz"

_MOST_WORDS = 60  # the last ones: the encoder takes no more at once
_IMPOSSIBLE = 0.02  # the words' own chance of an end, below which there can be none


class Outlook(NamedTuple):
    """The four chances add up to one."""

    end: float
    breath: float  # the speaker goes on almost at once
    pause: float  # they go on after a whole phrase, often with the request that it led up to
    hesitation: float  # they are looking for a word
    whole: bool  # the words could end a turn
    grammatical: float  # the words' own chance of ending a sentence, less a last "um" or "and"

    @property
    def broken_off(self) -> bool:
        return self.grammatical < _IMPOSSIBLE

    def no_surer_than(self, other: "Outlook") -> "Outlook":
        """These words, with the chances of whichever outlook doubts the end more."""
        doubtful = min(self, other, key=lambda outlook: outlook.end)
        return doubtful._replace(whole=self.whole, grammatical=self.grammatical)


_NO_WORDS = Outlook(0.5, 0.5, 0.0, 0.0, whole=False, grammatical=1.0)


class EndModel:
    """Weighs the words, their acts, whether a question was asked, and how the sound ended."""

    def __init__(self, encoder: SentenceEncoder, networks: Networks | None = None) -> None:
        self._encoder = encoder
        self._networks = networks or stored_networks(__package__, FILE).__getitem__

    def outlook(self, parse: Parse, asked: bool, sound: Floats | None) -> Outlook:
        """`sound` is from `sound_features`. Without it, a network for words alone decides."""
        words = tokenise(parse.text).words[-_MOST_WORDS:]
        if not words:
            return _NO_WORDS
        places = self.places(words, asked)
        inputs = parse_features(parse, asked, places)
        if sound is None:
            logits = self._networks("read")(inputs)
        else:
            logits = self._networks("heard")(heard_features(inputs, sound))
        end, breath, pause, hesitation = softmax(logits).tolist()
        if search(LACKS_ITS_OBJECT, parse.text):
            return Outlook(0.0, 0.0, 0.0, 1.0, whole=False, grammatical=0.0)
        whole = bool(places[0] >= _IMPOSSIBLE)
        grammatical = float(places[:2].sum()) if whole else self._grammatical(words, asked)
        return Outlook(end, breath, pause, hesitation, whole, grammatical)

    def places(self, words: list[str], asked: bool) -> Floats:
        """The chances that the words stop at a turn's end, between sentences, and within one."""
        return softmax(self._networks("words")(word_features(words, asked, self._encoder)))

    def _grammatical(self, words: list[str], asked: bool) -> float:
        meant = [*dropwhile(STALLING.__contains__, reversed(words))][::-1]
        return float(self.places(meant, asked)[:2].sum()) if meant else 1.0
