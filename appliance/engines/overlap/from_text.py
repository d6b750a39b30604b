"""Scorers that go by a recogniser's text and confidence."""

import json

from appliance.core.sound import RATE, Samples
from appliance.engines import Steps
from appliance.engines.overlap import BLANK_SOUND, Hypothesis
from appliance.engines.overlap.classifiers import nearness
from appliance.engines.stt import Phrases, Recognizer, Transcription, ends_quietly, is_blank
from appliance.engines.stt.vosk import VoskRecognizer, VoskStream
from appliance.language.en import wordlists
from appliance.language.en.reactions import stock_reactions
from appliance.settings.interruption import InterruptionSettings

_NOT_YET = 0.45  # the chance of speech in a sound that goes on and has given no word so far
_SHORT, _SHORT_WORDS = 5 * RATE // 2, 2  # beyond either, Vosk's grammar is not tried


def text_hypothesis(
    heard: Transcription, stop: float, backchannel: float, near: float, ended: bool
) -> Hypothesis:
    words = 0.5 + heard.confidence / 2 if heard.text else 0.0 if ended else _NOT_YET
    speech = max(words, stop, backchannel)
    reaction = float(ended and stock_reactions().holds(heard.text))
    return Hypothesis(heard.text, speech, stop, backchannel, near, heard.confidence, reaction)


class TextScorer:
    """Works with any recogniser: a sound is a stop word or a backchannel if its text is one."""

    def __init__(self, recognizer: Recognizer, settings: InterruptionSettings) -> None:
        self._recognizer = recognizer
        self._lists = wordlists.stop_words(settings), wordlists.backchannels(settings)

    def score(
        self, audio: Samples, draft: str = "", expected: Phrases = (), may_react: bool = False
    ) -> Steps[Hypothesis]:
        if is_blank(audio):
            return BLANK_SOUND
        heard = yield from self._recognizer.transcribe(audio, draft, expected)
        stop, backchannel = yield from self._list_scores(audio, heard)
        return text_hypothesis(heard, stop, backchannel, nearness(audio), ends_quietly(audio))

    def _list_scores(self, audio: Samples, heard: Transcription) -> Steps[list[float]]:
        yield from ()
        return [float(listed.holds(heard.text)) for listed in self._lists]


class VoskScorer(TextScorer):
    """Decodes a short, unlisted sound again, with a grammar of only the listed phrases."""

    def __init__(self, recognizer: VoskRecognizer, settings: InterruptionSettings) -> None:
        super().__init__(recognizer, settings)
        listed = [phrase.lower() for phrase in (*settings.stop_words, *settings.backchannels)]
        self._forced = VoskStream(
            recognizer.model, json.dumps([*listed, "[unk]"], ensure_ascii=False)
        )

    def _list_scores(self, audio: Samples, heard: Transcription) -> Steps[list[float]]:
        scores = yield from super()._list_scores(audio, heard)
        if any(scores) or len(audio) > _SHORT or len(heard.text.split()) > _SHORT_WORDS:
            return scores
        forced = yield from self._forced.transcribe(audio, "", ())
        # The grammar finds its phrases too readily, so it counts only as far as the text is unsure.
        share = forced.confidence * (1 - heard.confidence**2)
        return [share * listed.holds(forced.text) for listed in self._lists]
