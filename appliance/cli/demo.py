"""`appliance demo`: a conversation in the simulated room."""

from importlib import resources
from pathlib import Path

import click


@click.command("demo")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default=".",
    metavar="FOLDER",
    help="Where to write demo.wav and demo.png. By default, here.",
)
def command(out: Path) -> None:
    """Hold a spoken conversation with a scripted visitor. It needs no sound card.

    \b
    Examples:
      appliance demo
      appliance demo --out pictures
    """
    import numpy as np

    from appliance.core.sound_files import write_recording
    from appliance.settings import Settings
    from appliance.settings.load import load_table
    from appliance.simulate.cores import Pace
    from appliance.simulate.scene import Scene
    from appliance.simulate.staging import Stage
    from appliance.simulate.timeline import draw_timeline
    from appliance.simulate.transcript import transcript

    with resources.as_file(resources.files("appliance.simulate") / "demo.toml") as path:
        scene = load_table(path, Scene)
    out.mkdir(parents=True, exist_ok=True)
    performance = Stage().perform(scene, Settings(), Pace(fixed=True))
    sim = performance.simulation
    for line in transcript(sim.notes):
        click.echo(line)
    room = np.concatenate(sim.microphone)
    write_recording(out / "demo.wav", room * (0.9 / np.abs(room).max()))
    draw_timeline(performance, out / "demo.png")
    click.echo(
        f"Wrote {out / 'demo.wav'}, the room as the microphone heard it, and {out / 'demo.png'}."
    )
    if performance.failures:
        raise click.ClickException("the demo went off script: " + "; ".join(performance.failures))
