"""`appliance simulate`: scripted scenes on a virtual clock."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from appliance.cli.options import settings_option
from appliance.core.errors import ApplianceError

if TYPE_CHECKING:
    from appliance.settings import Settings


@click.command("simulate")
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@settings_option
@click.option(
    "--slowdown",
    type=click.FloatRange(0.1, 100),
    default=1.0,
    help="Multiply engine times: 4 stands for a Pi 5, 13 for a Pi 4.",
)
@click.option("--cores", type=click.IntRange(1, 64), default=4, help="Cores that engines share.")
@click.option("--fixed-times", is_flag=True, help="Charge standard times, so that runs repeat.")
@click.option(
    "--plot",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Draw each scene's timeline there.",
)
@click.option(
    "--journal",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Keep a journal there, for `logs` and `report` with --journal.",
)
@click.option("-v", "--verbose", is_flag=True, help="Print each conversation.")
def command(
    files: tuple[Path, ...],
    settings: "Settings",
    slowdown: float,
    cores: int,
    fixed_times: bool,
    plot: Path | None,
    journal: Path | None,
    verbose: bool,
) -> None:
    """Act out scene files, and print a verdict for each. Exits with 1 if any fails.

    \b
    Examples:
      appliance simulate tests/scenes/*.toml
      appliance simulate complaint.toml --config new.toml -v --plot .
    """
    from appliance.settings.load import load_table
    from appliance.simulate.cores import Pace
    from appliance.simulate.scene import Scene
    from appliance.simulate.staging import Stage
    from appliance.simulate.transcript import transcript

    scenes = [load_table(file, Scene) for file in files]
    stage, failed = Stage(), False
    for file, scene in zip(files, scenes, strict=True):
        performance = stage.perform(scene, settings, Pace(slowdown, cores, fixed_times), journal)
        if (kept := performance.simulation.journal) and kept.problem:
            raise ApplianceError(kept.problem)
        failed |= bool(performance.failures)
        click.echo(f"{'FAIL' if performance.failures else 'pass'}  {file}")
        conversation = list(transcript(performance.simulation.notes)) if verbose else []
        for line in performance.failures + conversation:
            click.echo(f"      {line}")
        if plot is not None:
            from appliance.simulate.timeline import draw_timeline

            plot.mkdir(parents=True, exist_ok=True)
            draw_timeline(performance, plot / f"{file.stem}.png")
    raise SystemExit(failed)
