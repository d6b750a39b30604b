"""`appliance models`: list, fetch and verify."""

import click

from appliance.cli.options import settings_option
from appliance.errors import ApplianceError
from appliance.models import ensure, locate, needed
from appliance.models.catalogue import catalogue
from appliance.models.integrity import condition
from appliance.paths import models_folder
from appliance.settings import Settings


@click.group(invoke_without_command=True)
@click.pass_context
def command(context: click.Context) -> None:
    """List, fetch and verify models."""
    if context.invoked_subcommand is None:
        context.invoke(list_models)


@command.command("list")
def list_models() -> None:
    """Show the catalogue, and which of it is on this machine."""
    row = "{:<16}{:<16}{:>9}  {:<14}{}".format
    click.echo(row("NAME", "FOR", "DOWNLOAD", "LICENCE", "STATE"))
    for model in catalogue().values():
        size = f"{model.download_size / 1e6:,.0f} MB"
        click.echo(row(model.name, model.role, size, model.licence, condition(model)))
    click.echo(f"Models are kept in {models_folder()}", err=True)


@command.command()
@click.argument("names", nargs=-1)
@settings_option
def fetch(names: tuple[str, ...], settings: Settings) -> None:
    """Download the named models, or else those that the settings need.

    A damaged model is replaced. A name may also be hf:OWNER/REPO/FILE.
    """
    for name in names or needed(settings):
        ensure([name], thorough=True)
        click.echo(f"{name}: installed")


@command.command()
@click.argument("names", nargs=-1)
def verify(names: tuple[str, ...]) -> None:
    """Check every byte of the named models, or else of all that are installed."""
    faults = []
    for name in names or [m.name for m in catalogue().values() if m.folder.exists()]:
        try:
            locate(name, thorough=True)
        except ApplianceError as error:
            faults.append(str(error))
        else:
            click.echo(f"{name}: {'intact' if name in catalogue() else 'present, no hash known'}")
    if faults:
        raise ApplianceError("; ".join(faults))
