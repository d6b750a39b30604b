"""`appliance models`: list, fetch, verify and switch."""

import contextlib
from pathlib import Path
from typing import TYPE_CHECKING

import click

from appliance.cli.options import config_path_option
from appliance.core.errors import ApplianceError
from appliance.core.paths import models_folder
from appliance.core.terminal import json_line, printable, size, table
from appliance.service.control.client import config_in_use

if TYPE_CHECKING:
    from appliance.settings import Settings

_json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@click.group(invoke_without_command=True)
@config_path_option
@_json_option
@click.pass_context
def command(context: click.Context, config: Path | None, as_json: bool) -> None:
    """List, fetch, verify and switch models.

    \b
    Examples:
      appliance models
      appliance models switch kristin
    """
    if context.invoked_subcommand is None:
        context.invoke(list_models, config=config, as_json=as_json)
    else:  # options before the subcommand's name mean the same as after it
        context.default_map = {context.invoked_subcommand: {"config": config, "as_json": as_json}}


@command.command("list")
@config_path_option
@_json_option
def list_models(config: Path | None, as_json: bool) -> None:
    """Show the catalogue, and what is installed and in use.

    \b
    Example:
      appliance models list --json
    """
    from appliance.models.listing import entries
    from appliance.settings.needs import in_use

    used: list[str] = []
    with contextlib.suppress(ApplianceError):  # the list is a help in mending the settings
        used = in_use(_settings(config))
    listed = entries(used)
    if as_json:
        click.echo(json_line([entry._asdict() for entry in listed]))
        return
    rows = [
        (e.name, e.role, size(e.size) if e.size else "", e.licence, e.state, "yes" * e.in_use)
        for e in listed
    ]
    for line in table(rows, ("NAME", "FOR", "DOWNLOAD", "LICENCE", "STATE", "IN USE"), right=[2]):
        click.echo(line)
    click.echo(f"Models are kept in {printable(str(models_folder()))}", err=True)


def _settings(config: Path | None) -> "Settings":
    from appliance.settings.load import load_settings

    return load_settings(config or config_in_use())


@command.command()
@click.argument("names", nargs=-1)
@config_path_option
@_json_option
def fetch(names: tuple[str, ...], config: Path | None, as_json: bool) -> None:
    """Download the named models, or those that the settings can use.

    A damaged model is replaced. A name may also be hf:OWNER/REPO/FILE.

    \b
    Examples:
      appliance models fetch --config reception.toml
      appliance models fetch john smollm2-135m
    """
    from appliance.models import ensure
    from appliance.settings.needs import needed, optional

    wanted, spare = list(names), []
    if not names:
        settings = _settings(config)
        wanted, spare = needed(settings), optional(settings)
    fetched = []
    for name in (*wanted, *spare):
        try:
            ensure([name], thorough=True)
        except ApplianceError as error:
            if name not in spare:
                raise
            click.echo(f"Going on without {name}: {printable(str(error))}", err=True)
            continue
        fetched.append(name)
        if not as_json:
            click.echo(f"{printable(name)}: installed")
    if as_json:
        click.echo(json_line([{"name": name, "state": "installed"} for name in fetched]))


@command.command()
@click.argument("names", nargs=-1)
@config_path_option
@_json_option
def verify(names: tuple[str, ...], config: Path | None, as_json: bool) -> None:
    """Check every byte of the named models, or of all installed.

    With --config, it checks those that the file needs. It exits with 1 if one is damaged.

    \b
    Examples:
      appliance models verify
      appliance models verify ljspeech
    """
    from appliance.models import locate
    from appliance.models.catalogue import catalogue
    from appliance.settings.needs import in_use

    source = click.get_current_context().get_parameter_source("config")
    if not names and source is click.core.ParameterSource.COMMANDLINE:
        names = tuple(in_use(_settings(config)))
    results = []
    for name in names or [m.name for m in catalogue().values() if m.folder.exists()]:
        try:
            locate(name, thorough=True)
        except ApplianceError as error:
            results.append({"name": name, "state": "faulty", "fault": str(error)})
            continue
        state = "intact" if name in catalogue() else "present, no hash known"
        results.append({"name": name, "state": state})
        if not as_json:
            click.echo(f"{printable(name)}: {state}")
    if as_json or not results:
        click.echo(json_line(results) if as_json else "No model is installed.")
    if faults := [result["fault"] for result in results if "fault" in result]:
        raise ApplianceError("; ".join(faults))


@command.command()
@click.argument("words", metavar="[ROLE] NAME", nargs=-1, required=True)
@config_path_option
@_json_option
def switch(words: tuple[str, ...], config: Path | None, as_json: bool) -> None:
    """Fetch a model, verify it, and put it in the settings.

    NAME is from the catalogue, a path, or hf:OWNER/REPO/FILE. ROLE is voice, chat or recognition,
    and is needed only where the name does not show it.

    \b
    Examples:
      appliance models switch kristin
      appliance models switch smollm2-135m
      appliance models switch voice ./voices/mine.onnx
    """
    from appliance.cli.config.changing import change, open_file
    from appliance.cli.models.switching import prepare

    if len(words) > 2:
        raise click.UsageError("switch one model at a time")
    file = open_file(config)
    values = prepare(file, words[-1], role=words[0] if len(words) == 2 else None)
    change(file, values, as_json)
