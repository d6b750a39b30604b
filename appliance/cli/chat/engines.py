"""The engines of a typed conversation."""

import sys
from functools import cached_property
from pathlib import Path

from appliance.core.errors import ApplianceError
from appliance.core.terminal import printable
from appliance.dialogue.protocol import Chat
from appliance.engines.llm import LanguageModel
from appliance.engines.overlap import Hypothesis, OverlapScorer
from appliance.language.en.claims import ChatClauses
from appliance.models import ensure
from appliance.settings import Settings
from appliance.settings.needs import recognition_model, require_extra

LONGEST_RECORDING_SECONDS = 120


class TypedEngines:
    """The engines that `chat` may need, each fetched and loaded at its first use."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    @cached_property
    def _scorer(self) -> OverlapScorer:
        from appliance.engines.overlap.opening import open_scorer

        ensure([recognition_model(self._settings), "silero-vad"])
        return open_scorer(self._settings)

    @cached_property
    def _model(self) -> LanguageModel:
        from appliance.engines.llm.opening import open_language_model

        if not self._settings.llm.url:
            require_extra("chat")
            ensure([self._settings.llm.model])
        return open_language_model(self._settings.llm, self._settings.agent.prompt)

    def hear(self, path: Path, expected: tuple[str, ...]) -> Hypothesis:
        from appliance.cli.chat.recorded_turn import read_turn
        from appliance.core.sound_files import read_recording

        sound = read_recording(path, LONGEST_RECORDING_SECONDS)
        return read_turn(self._scorer, sound, expected)

    def chat(self, chat: Chat) -> str:
        model, cutter = self._model, ChatClauses(chat.disclaimer)
        try:
            said = [clause for piece in model.reply(chat.messages) for clause in cutter.feed(piece)]
            return " ".join(said + cutter.finish()) or chat.otherwise
        except ApplianceError as error:
            print(printable(str(error)), file=sys.stderr)
            return chat.otherwise
