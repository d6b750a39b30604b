"""Options that several commands share."""

from pathlib import Path

import click

from appliance.settings import Settings
from appliance.settings.load import load_settings


def _load(_context: click.Context, _option: click.Parameter, path: Path | None) -> Settings:
    return load_settings(path)


settings_option = click.option(
    "--config",
    "settings",
    type=click.Path(path_type=Path, readable=False),
    metavar="FILE",
    callback=_load,
    help="The settings file. Without one, every setting has its default.",
)
