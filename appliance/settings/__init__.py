"""The settings file: one TOML file in which every key is optional."""

from appliance.settings.agent import AgentSettings
from appliance.settings.audio import AudioSettings
from appliance.settings.interruption import InterruptionSettings
from appliance.settings.llm import LlmSettings
from appliance.settings.recognition import RecognitionSettings
from appliance.settings.section import Section
from appliance.settings.turns import TurnSettings
from appliance.settings.voice import VoiceSettings


class Settings(Section):
    agent: AgentSettings = AgentSettings()
    audio: AudioSettings = AudioSettings()
    interruption: InterruptionSettings = InterruptionSettings()
    turns: TurnSettings = TurnSettings()
    recognition: RecognitionSettings = RecognitionSettings()
    llm: LlmSettings = LlmSettings()
    voice: VoiceSettings = VoiceSettings()

    @property
    def chats(self) -> bool:
        return self.agent.chat is not False
