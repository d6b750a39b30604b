"""`appliance mute`: the mute button, for an operator who is not there."""

import click

from appliance.core.errors import ApplianceError
from appliance.core.paths import data_folder
from appliance.core.terminal import json_line
from appliance.service.control import client


@click.command()
@click.argument("state", type=click.Choice(["on", "off"]), default="on")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON.")
def command(state: str, as_json: bool) -> None:
    """Turn the microphone off, or on again.

    The mute lasts through restarts, and can be set while the appliance is not running. It cannot
    overrule a mute switch.

    \b
    Examples:
      appliance mute
      appliance mute off
    """
    muted = state == "on"
    try:
        client.ask("mute", muted=muted)
        said = "Muted." if muted else "Unmuted."
    except client.NotRunning:
        _store(muted)
        said = f"It is not running, and will start {'muted' if muted else 'unmuted'}."
    click.echo(json_line({"muted": muted}) if as_json else said)


def _store(muted: bool) -> None:
    from appliance.service.gpio.mute_file import MuteFile

    memory = MuteFile(data_folder())
    if muted != memory.recall():
        memory.keep(muted)
    memory.close()
    if memory.problem:
        raise ApplianceError(memory.problem)
