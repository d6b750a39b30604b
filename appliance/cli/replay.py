"""`appliance replay`: a recording in, and the appliance's voice out."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from appliance.cli.options import settings_option
from appliance.core.errors import ApplianceError

if TYPE_CHECKING:
    from appliance.settings import Settings


@click.command("replay")
@click.argument("recording", metavar="IN.wav", type=click.Path(path_type=Path))
@click.argument("out", metavar="OUT.wav", type=click.Path(path_type=Path))
@settings_option
@click.option(
    "--room",
    type=click.Choice(["headset", "desk", "kiosk"]),
    default="headset",
    show_default=True,
    help="Adds this room's echo of the replies to the recording.",
)
@click.option("--slowdown", type=click.FloatRange(0.1, 100), default=1.0, help="As for simulate.")
def command(recording: Path, out: Path, settings: "Settings", room: str, slowdown: float) -> None:
    """Play a recording into the microphone, and write the loudspeaker on the same time axis.

    \b
    Examples:
      appliance replay question.wav answer.wav --config desk.toml
    """
    from dataclasses import replace

    import numpy as np

    from appliance.core.sound import BLOCK
    from appliance.core.sound_files import read_recording, write_recording
    from appliance.simulate.cores import Pace
    from appliance.simulate.room import ROOMS, Room
    from appliance.simulate.simulation import Simulation
    from appliance.simulate.staging import Stage
    from appliance.simulate.transcript import transcript

    sound = read_recording(recording)
    if out.exists() and out.samefile(recording):
        raise ApplianceError(f"{out} is the recording itself: name another file for the output")
    # The recording brings its own noise.
    place = Room(replace(ROOMS[room], noise_db=-60, delay_ms=30))
    with Simulation(settings, Stage().engines(settings), place, Pace(slowdown)) as sim:
        first, began = len(sim.loudspeaker), sim.now
        sim.added_sound.extend(np.pad(sound, (0, -len(sound) % BLOCK)).reshape(-1, BLOCK))
        sim.run_until(lambda: not sim.added_sound, len(sim.added_sound))
        sim.run(0.5)
        sim.run_until(lambda: sim.at_rest, 300)
    write_recording(out, np.concatenate(sim.loudspeaker[first:]))
    for line in transcript(replace(event, time=event.time - began) for event in sim.notes):
        click.echo(line)
