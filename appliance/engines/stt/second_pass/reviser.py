"""Recognises a finished turn again, with the best that the board has."""

from appliance.core.sound import Samples
from appliance.engines import Steps
from appliance.engines.stt import is_blank
from appliance.engines.stt.moonshine.recognizer import MoonshineRecognizer, halves_if_long
from appliance.engines.stt.parakeet.lattice import Lattice
from appliance.engines.stt.parakeet.model import Parakeet
from appliance.engines.stt.second_pass import Revision, Sought, Votes
from appliance.engines.stt.second_pass.dereverberation import dereverberated
from appliance.engines.stt.second_pass.dictated import dictated_value
from appliance.engines.stt.second_pass.moonshine import MoonshineTurn
from appliance.engines.stt.second_pass.parakeet import ParakeetTurn
from appliance.engines.stt.second_pass.rescoring import rescored

# What each recogniser's log-probabilities count for. Fitted, so that sums are log-odds.
_PARAKEET, _MOONSHINE_BESIDE_IT, _MOONSHINE_ALONE = 0.62, 0.38, 0.62


class Reviser:
    def __init__(self, moonshine: MoonshineRecognizer | None, parakeet: Parakeet | None) -> None:
        self._moonshine, self._parakeet = moonshine, parakeet

    def revise(self, audio: Samples, text: str, sought: Sought) -> Steps[Revision | None]:
        """`text` is the first pass's. None leaves it as it is."""
        moonshine = None if sought.kind == "words" or halves_if_long(audio) else self._moonshine
        if is_blank(audio) or not (moonshine or self._parakeet):
            return None
        audio = yield from dereverberated(audio)
        votes: Votes = []
        if self._parakeet:
            lattice = Lattice(self._parakeet, (yield from self._parakeet.encode(audio)))
            transcript = yield from lattice.transcript()
            votes.append((_PARAKEET, ParakeetTurn(self._parakeet, lattice, transcript)))
        if moonshine:
            decoded = yield from moonshine.decode(audio, "", ())
            weight = _MOONSHINE_BESIDE_IT if votes else _MOONSHINE_ALONE
            votes.append((weight, MoonshineTurn(moonshine.model, decoded)))
        if sought.kind != "words" and (value := (yield from dictated_value(votes, text, sought))):
            return value
        if not (self._parakeet or sought.listed):
            return None  # Moonshine's second guess at plain words is no better than its first
        return (yield from rescored(votes, text, sought))
