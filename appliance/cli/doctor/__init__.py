"""`appliance doctor`: what is wrong with this board, and the cure."""

import functools
from collections import Counter
from pathlib import Path

import click

from appliance.cli.options import config_path_option
from appliance.core.terminal import hanging, json_line

_MARKS = {"ok": "ok", "skipped": "-", "warning": "WARN", "failure": "FAIL"}


@click.command()
@config_path_option
@click.option("--button", is_flag=True, help="Also wait for a press of the talk button.")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON.")
def command(config: Path | None, button: bool, as_json: bool) -> None:
    """Check this board, and give the cure for each failure.

    It checks the service, the settings, libraries, models, permissions, devices, pins, real-time
    scheduling, the clock, the disk, speed and throttling. It plays nothing, and leaves a running
    service running. It exits with 1 on a failure, and with 0 on mere warnings.

    \b
    Examples:
      appliance doctor
      appliance doctor --button
      appliance doctor --json --config shop.toml
    """
    from appliance.cli.doctor.checks import examine
    from appliance.core.paths import data_folder

    data_folder()  # if it is closed to this user, say so once and not in every check
    prompt = functools.partial(click.echo, err=True) if button else None
    found: list[dict[str, str]] = []
    for check, finding in examine(config, prompt):
        if not as_json:
            shown = "" if found and found[-1]["check"] == check else check
            click.echo(hanging(f"{_MARKS[finding.level]:<6}{shown:<13}", finding.text))
            if finding.cure:
                click.echo(hanging(f"{'':<19}Cure: ", finding.cure))
        found.append({"check": check, **finding._asdict()})
    counts = Counter(finding["level"] for finding in found)
    if as_json:
        click.echo(json_line({"ok": not counts["failure"], "findings": found}))
    else:
        click.echo(f"\nFailures: {counts['failure']}. Warnings: {counts['warning']}.")
    if counts["failure"]:
        raise SystemExit(1)
