"""`appliance say`: an announcement."""

import sys
from pathlib import Path

import click

from appliance.cli.options import config_path_option
from appliance.core.errors import ApplianceError
from appliance.core.files import text_of
from appliance.core.terminal import json_line
from appliance.service.control import client
from appliance.service.control.announcement import LONGEST_CHARACTERS, checked


@click.command("say")
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@config_path_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(words: tuple[str, ...], config: Path | None, as_json: bool) -> None:
    """Speak an announcement.

    A running service says it in its own voice once nobody is talking, and the command does not
    wait for that. With no service, the command speaks by itself, with the voice and loudspeaker of
    the settings. TEXT is at most 1,000 characters; "-" reads it from standard input.

    \b
    Examples:
      appliance say "We close in ten minutes."
      echo "Number twelve, please." | appliance say -
    """
    text = checked(_piped() if words == ("-",) else " ".join(words))
    try:
        client.ask("say", text=text)
        outcome = "queued"
    except client.NotRunning:
        from appliance.cli.say.standalone import speak_alone
        from appliance.settings.load import load_settings

        speak_alone(text, load_settings(config))
        outcome = "spoken"
    if as_json:
        click.echo(json_line({"outcome": outcome, "text": text}))
    elif outcome == "queued":
        click.echo("The appliance will say it once nobody is talking.")


def _piped() -> str:
    most = 4 * LONGEST_CHARACTERS + 8  # in any encoding, with a mark and a line end
    if len(content := sys.stdin.buffer.read(most + 1)) > most:
        raise ApplianceError(f"the text is over the limit of {LONGEST_CHARACTERS} characters")
    return text_of(content, Path("standard input")).strip()
