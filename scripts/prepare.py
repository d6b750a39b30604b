"""For scripts/run: fetches the models that `appliance ARGS` needs, and prints the extras."""

import argparse
import signal
import sys
from pathlib import Path

from appliance.cli import one_line
from appliance.errors import ApplianceError
from appliance.models import ensure, needed
from appliance.models.catalogue import catalogue
from appliance.models.needs import needed_extras
from appliance.settings import Settings
from appliance.settings.load import load_settings, load_table

STARTERS = Path(__file__).resolve().parents[1] / "appliance" / "agents"


def requirements(command: str, settings: Settings) -> tuple[list[str], list[str]]:
    """The models and the extras. Commands that a person runs fetch their own models."""
    extras = needed_extras(settings)
    match command:
        case "run":
            return needed(settings), extras
        case "config":  # a damaged model is for the check to report
            return [name for name in needed(settings) if not is_present(name)], extras
        case "chat" | "replay" | "simulate":
            return [], [extra for extra in extras if extra != "pyaudio"]
        case "calibrate":
            return ["silero-vad"], [extra for extra in extras if extra == "pyaudio"]
    return [], []


def is_present(name: str) -> bool:
    return name in catalogue() and catalogue()[name].folder.exists()


def agent_of(scene_file: Path, otherwise: Settings) -> Settings:
    from appliance.simulate.scene import Scene

    scene = load_table(scene_file, Scene)
    if scene.starter:
        return load_settings(STARTERS / f"{scene.starter}.toml")
    return scene.settings or otherwise


def prepare(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--config", type=Path, nargs="?")
    options, (command, *rest) = parser.parse_known_args([*arguments, ""])
    # A pipe can be read only once, and the command itself explains a missing file.
    if {"-h", "--help"} & set(arguments) or (options.config and not options.config.is_file()):
        return
    agents = [load_settings(options.config)]
    if command == "simulate":
        agents = [agent_of(file, agents[0]) for file in map(Path, rest) if file.is_file()]
    for settings in agents:
        models, extras = requirements(command, settings)
        ensure(models)
        print(*extras)


def has_sound() -> bool:
    from appliance.audio.devices import has_sound_card

    return has_sound_card()


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        if sys.argv[1:] == ["--has-sound"]:
            sys.exit(not has_sound())
        prepare(sys.argv[1:])
    except (ApplianceError, OSError) as error:
        sys.exit(f"Error: {one_line(str(error))}")
