"""Options that several commands share."""

import functools
import shlex
from collections.abc import Callable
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
journal_option = click.option(
    "--journal",
    "folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Another journal than the service's: a copy, or one from `simulate`.",
)
suggested_config_option = click.option(
    "--config",
    type=click.Path(path_type=Path, readable=False),
    metavar="FILE",
    help="The settings file to name in the commands that it suggests.",
)


def with_config(command: str, config: Path | None) -> str:
    return f"{command} --config {shlex.quote(str(config))}" if config else command


def period_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command `since` and `until`, as typed, for `period`."""
    since = click.option(
        "--since", metavar="WHEN", help="From then: 2h, 3d, yesterday, monday, 14:30, 2026-03-07."
    )
    until = click.option("--until", metavar="WHEN", help="Up to then. A day is taken whole.")
    return since(until(command))
