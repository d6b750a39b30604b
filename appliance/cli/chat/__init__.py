"""`appliance chat`: the dialogue without a sound card."""

from __future__ import annotations

import io
import json
import sys
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from appliance.cli.options import settings_option
from appliance.core.errors import ApplianceError
from appliance.core.terminal import printable

if TYPE_CHECKING:
    from appliance.session.typed import Exchange
    from appliance.settings import Settings


@click.command("chat")
@settings_option
@click.option("--json", "as_json", is_flag=True, help="One line of JSON for each turn.")
def command(settings: Settings, as_json: bool) -> None:
    """Talk with the agent by typing.

    A line is a turn, @FILE a recorded turn, and /new the next visitor. Read-only actions run;
    the others are only tried, and nothing is stored.

    \b
    Examples:
      appliance chat --config reception.toml
      echo "Where can I park?" | appliance chat --json
    """
    from appliance.cli.chat.engines import TypedEngines
    from appliance.dialogue.dialogue import Dialogue
    from appliance.dialogue.loading.library import Library
    from appliance.models import ensure
    from appliance.session.typed import TypedConversation

    ensure(["minilm"])
    library, engines = Library(settings), TypedEngines(settings)
    dialogue = Dialogue(settings, library.knowledge)
    conversation = TypedConversation(settings, dialogue, chat=engines.chat)
    for line in _lines():
        library.refresh()
        if line == "/new":
            conversation.next_visitor()
        elif line.startswith("@"):
            expected = dialogue.expects(conversation.state).phrases
            try:
                reading = engines.hear(Path(line[1:].strip()).expanduser(), expected)
            except ApplianceError as error:
                if not sys.stdin.isatty():
                    raise
                click.echo(printable(str(error)), err=True)
                continue
            _show(conversation.turn(reading.text, reading.confidence), as_json, recorded=True)
        elif line:
            _show(conversation.turn(line), as_json, recorded=False)
    conversation.close()


def _lines() -> Iterator[str]:
    from appliance.language.en.text import LONGEST_TURN

    lines = io.TextIOWrapper(sys.stdin.buffer, "utf-8-sig", "replace")
    while True:
        if sys.stdin.isatty():
            click.echo("> ", nl=False, err=True)
        if not (line := lines.readline(LONGEST_TURN + 3)):
            return
        if len(line.rstrip("\r\n")) > LONGEST_TURN:
            raise ApplianceError(f"a line is over the limit of {LONGEST_TURN} characters: split it")
        yield line.strip()


def _show(exchange: Exchange, as_json: bool, recorded: bool) -> None:
    if as_json:
        return click.echo(json.dumps(asdict(exchange)))
    if recorded:
        click.echo(f"(heard: {printable(exchange.heard) or 'no words'})")
    click.echo(printable(exchange.say) or "(stays silent)")
    if exchange.committed is not None:
        click.echo(f"(would commit {json.dumps(exchange.committed)})")
    return None
