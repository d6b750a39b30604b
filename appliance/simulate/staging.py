"""Gets ready what a scene needs: its agent, its models and its engines."""

from pathlib import Path

from appliance.models import ensure
from appliance.session.jobs import Engine
from appliance.session.workers import open_engines
from appliance.settings import Settings
from appliance.settings.needs import in_use, needed
from appliance.simulate.acting import Performance, perform
from appliance.simulate.cores import Pace
from appliance.simulate.scene import Scene


class Stage:
    """Keeps the engines from one scene to the next, for as long as their settings are the same."""

    def __init__(self) -> None:
        self._loaded_for: object = None
        self._engines: dict[Engine, object] = {}

    def engines(self, settings: Settings) -> dict[Engine, object]:
        model = (settings.llm, settings.agent.prompt) if settings.chats else None
        recognition = settings.recognition, "parakeet" in in_use(settings)
        wanted = (recognition, settings.interruption, settings.voice, model)
        if wanted != self._loaded_for:
            ensure(needed(settings))
            self._engines, self._loaded_for = open_engines(settings), wanted
        return self._engines

    def perform(
        self, scene: Scene, settings: Settings, pace: Pace, journal: Path | None = None
    ) -> Performance:
        """`settings` serve for a scene that names no agent of its own."""
        settings = scene.agent(settings)
        voices = {step.voice for step in scene.step if step.say or step.sound == "mumble"}
        ensure([*needed(settings), *voices])
        return perform(scene, settings, self.engines(settings), pace, journal)
