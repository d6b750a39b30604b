"""Options that several commands share."""

import functools
from pathlib import Path
from typing import TYPE_CHECKING

import click

from appliance.core.paths import default_config

if TYPE_CHECKING:
    from appliance.settings import Settings


def _find(_context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
    return path or default_config()


def _load(context: click.Context, option: click.Parameter, path: Path | None) -> "Settings":
    # Imported here because pydantic takes longer to load than `status` takes to answer.
    from appliance.settings.load import load_settings

    return load_settings(_find(context, option, path))


_config = functools.partial(
    click.option,
    type=click.Path(path_type=Path, readable=False),
    metavar="FILE",
    help="The settings file. Left out: the installed service's, or else the defaults.",
)
settings_option = _config("--config", "settings", callback=_load)
config_path_option = _config("--config", "config", callback=_find)
