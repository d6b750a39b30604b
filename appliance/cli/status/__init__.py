"""`appliance status`."""

import click

from appliance.cli.status.health import EXIT_CODES, describe, examine
from appliance.core.terminal import json_line


@click.command("status")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON.")
@click.option("--config", hidden=True, expose_value=False)  # every command accepts it
def command(as_json: bool) -> None:
    """Show whether it is alive and well, and its last fault.

    \b
    Exit status:
      0  well: it listens, or is muted on purpose
      1  degraded: it runs, but is starting or has a problem
      2  down: it is not running, or does not answer
      3  unknown: this user may not ask

    \b
    Examples:
      appliance status
      appliance status --json | jq .floor
    """
    status = examine()
    for line in [json_line(status)] if as_json else describe(status):
        click.echo(line)
    raise SystemExit(EXIT_CODES[status["health"]])
