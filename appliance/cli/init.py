"""`appliance init`: writes a starter agent."""

from pathlib import Path

import click

from appliance.core.errors import ApplianceError
from appliance.starters import STARTERS, starter


@click.command("init")
@click.argument("name", type=click.Choice(STARTERS))
@click.argument("file", type=click.Path(path_type=Path, readable=False), required=False)
def command(name: str, file: Path | None) -> None:
    """Write a starter agent to FILE, by default NAME.toml.

    \b
    desk       chat, the time, the date and timers
    reception  some answers and a table booking
    cafe       a coffee order

    \b
    Examples:
      appliance init cafe
      appliance init reception front-desk.toml
    """
    file = file or Path(f"{name}.toml")
    try:
        # An empty file is one made for the purpose, as by mktemp.
        with file.open("a", encoding="utf-8") as written:
            if file.stat().st_size:
                raise ApplianceError(f"{file} exists: remove it, or name another file")
            written.write(starter(name))
    except OSError as error:
        raise ApplianceError(f"{file}: {error.strerror}: name a file that can be written") from None
    click.echo(f"Wrote {file}. Try it: appliance chat --config {file}", err=True)
