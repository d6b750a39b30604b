"""`appliance watch`."""

import time

import click

from appliance.cli.watch.screen import Screen, is_screen, print_plainly
from appliance.cli.watch.transcript import Transcript
from appliance.core.terminal import json_line
from appliance.service.control import client, stream


@click.command("watch")
@click.option("--json", "as_json", is_flag=True, help="Print each event as a line of JSON.")
@click.option("--wait", is_flag=True, help="If it is not running yet, wait for it.")
@click.option("--config", hidden=True, expose_value=False)  # every command accepts it
def command(as_json: bool, wait: bool) -> None:
    """Follow the live conversation, until Ctrl-C.

    It shows what is heard, with its level and verdict, and the agent's words as they are played.
    "--|" marks where a reply was cut. It carries on through a restart of the service.

    \b
    Examples:
      appliance watch
      appliance watch | grep visitor
      appliance watch --json --wait | ./kiosk-screen
    """
    if not (wait or client.is_running()):
        raise client.NotRunning
    messages, transcript = stream.messages_for_ever(), Transcript()
    events = filter(None, map(stream.event_of, messages))
    if as_json:
        for message in messages:
            click.echo(json_line(message))
    elif is_screen():
        screen = Screen(transcript)
        try:
            screen.show([])
            for event in events:
                screen.show(transcript.take(event))
        finally:
            screen.close(transcript.leave(time.time()))
    else:
        for event in events:
            print_plainly(transcript.take(event))
