"""`appliance config`: check, read and change the settings file."""

import re
from pathlib import Path

import click

from appliance.cli.config.presets import PRESETS
from appliance.cli.options import config_path_option
from appliance.core.errors import ApplianceError
from appliance.core.terminal import hanging, json_line, printable, table
from appliance.service.control.client import config_in_use

_json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
_secrets_option = click.option(
    "--secrets", is_flag=True, help="Also show what may hold a token, such as HTTP headers."
)


@click.group()
def command() -> None:
    """Check, show and change the settings.

    A change keeps the file's comments, is saved only if the file is then valid, and is passed to
    the running service.

    \b
    Examples:
      appliance config show --changed
      appliance config set turns.finished_ms 400
      appliance config preset noisy-hall
    """


@command.command()
@config_path_option
@_json_option
def check(config: Path | None, as_json: bool) -> None:
    """Find what would stop `run`, without starting it.

    It checks the settings and the files that they name, reads every byte of the models, loads the
    engines and looks for the devices. It exits with 1 on a fault, and with 0 on mere warnings.

    \b
    Examples:
      appliance config check
      appliance config check --config reception.toml
    """
    from appliance.settings.load import load_settings

    try:
        settings = load_settings(config or config_in_use())
    except ApplianceError as error:
        faults, warnings = [str(error)], []
    else:
        from appliance.cli.config.check import inspect

        findings = inspect(settings)
        faults, warnings = findings.faults, findings.warnings
    if as_json:
        click.echo(json_line({"faults": faults, "warnings": warnings}))
    else:
        for label, messages in ("Warning", warnings), ("Error", faults):
            for message in messages:
                click.echo(f"{label}: {printable(message)}", err=True)
        if not faults:
            click.echo("No faults found.")
    raise SystemExit(1 if faults else 0)


@command.command()
@click.argument("key", metavar="[TABLE]", required=False)
@click.option("--changed", is_flag=True, help="Only what the file sets.")
@_secrets_option
@config_path_option
@_json_option
def show(key: str | None, changed: bool, secrets: bool, config: Path | None, as_json: bool) -> None:
    """Print the settings in effect, defaults included, as TOML.

    \b
    Examples:
      appliance config show
      appliance config show interruption
      appliance config show --changed --json
    """
    from appliance.cli.config.showing import as_toml, setting, under_its_tables

    config = config or config_in_use()
    path, value = setting(config, key, only_set=changed, secrets=secrets)
    if as_json:
        click.echo(json_line(value))
        return
    click.echo(f"# {printable(str(config or 'No settings file: these are the defaults'))}")
    click.echo(as_toml(under_its_tables(path, value)))


@command.command()
@click.argument("key")
@_secrets_option
@config_path_option
@_json_option
def get(key: str, secrets: bool, config: Path | None, as_json: bool) -> None:
    """Print one setting's value, or its default.

    \b
    Examples:
      appliance config get voice.volume_db
      appliance config get form.booking.slot.people.max
    """
    from appliance.cli.config.showing import as_text, setting

    _, value = setting(config or config_in_use(), key, secrets=secrets)
    click.echo(json_line(value) if as_json else as_text(value))


@command.command("set", context_settings={"ignore_unknown_options": True})
@click.argument("words", metavar="KEY VALUE...", nargs=-1, required=True)
@config_path_option
@_json_option
def set_(words: tuple[str, ...], config: Path | None, as_json: bool) -> None:
    """Change one setting.

    Text needs no quotes, and a list's items are parted by commas. A form or a slot is named by its
    name, and an answer by its number, from 1.

    \b
    Examples:
      appliance config set voice.volume_db -6
      appliance config set turns.finished_ms 0.4s
      appliance config set listening.wake_phrase hello front desk
      appliance config set interruption.stop_words "stop, wait, hold on"
      appliance config set answer.2.say "Parking is free after six."
    """
    from appliance.cli.config.changing import change, open_file
    from appliance.cli.config.keys import find
    from appliance.cli.config.values import value_of

    typed, value = _key_and_value(words)
    file = open_file(config)
    key = find(typed, file.document)
    change(file, {key.path: value_of(value, key)}, as_json)


def _key_and_value(words: tuple[str, ...]) -> tuple[str, list[str]]:
    """KEY VALUE, KEY=VALUE and KEY = VALUE are all typed."""
    typed, equals, first = words[0].partition("=")
    value = list(words[1:])
    if equals and (first or not value):
        value.insert(0, first.strip())
    elif value[:1] == ["="]:
        del value[0]
    # Unknown options are let through for the sake of negative numbers.
    for word in [typed] if typed.endswith(".command") else words:
        if re.fullmatch(r"--[a-z-]+(=.*)?", word):
            raise click.NoSuchOption(printable(word), possibilities=["--config", "--json"])
    if not value:
        raise click.UsageError("give a value after the key, or use `appliance config unset`")
    return typed.strip(), value


@command.command()
@click.argument("key")
@config_path_option
@_json_option
def unset(key: str, config: Path | None, as_json: bool) -> None:
    """Take a key out of the file, so that it has its default.

    \b
    Example:
      appliance config unset turns.finished_ms
    """
    from appliance.cli.config.changing import change, open_file
    from appliance.cli.config.keys import find

    file = open_file(config)
    found = find(key, file.document, even_unknown=True)
    if found.is_table:
        raise ApplianceError(f"{found.name} is a table: remove it with `appliance config edit`")
    change(file, {found.path: None}, as_json)


@command.command()
@click.argument("name", required=False)
@click.option("--undo", is_flag=True, help="Give the preset's keys their defaults again.")
@config_path_option
@_json_option
def preset(name: str | None, undo: bool, config: Path | None, as_json: bool) -> None:
    """Suit the settings to a kind of place or visitor.

    NAME is quiet-desk, noisy-hall or pause-to-think; the last goes with either of the others.
    Without it, the presets are listed with what they set.

    \b
    Examples:
      appliance config preset
      appliance config preset noisy-hall
      appliance config preset pause-to-think --undo
    """
    if name is None:
        _list_presets(as_json)
        return
    from appliance.cli.config.changing import change, open_file

    typed = re.sub(r"[\s_]+", "-", name.lower())
    meant = [known for known in PRESETS if typed and known.startswith(typed)]
    if not meant:
        raise ApplianceError(f"there is no preset {name!r}: give {' or '.join(PRESETS)}")
    values = PRESETS[meant[0]].values
    wanted = {tuple(key.split(".")): None if undo else value for key, value in values.items()}
    change(open_file(config), wanted, as_json)


def _list_presets(as_json: bool) -> None:
    if as_json:
        click.echo(json_line({name: one._asdict() for name, one in PRESETS.items()}))
        return
    for name, one in PRESETS.items():
        click.echo(hanging(f"{name}: ", one.purpose))
        for line in table(("", *setting) for setting in one.values.items()):
            click.echo(line)


@command.command()
@config_path_option
@_json_option
def edit(config: Path | None, as_json: bool) -> None:
    """Open the settings in $VISUAL or $EDITOR.

    You edit a copy, which replaces the file only once it is valid.

    \b
    Examples:
      appliance config edit
      EDITOR=nano appliance config edit --config reception.toml
    """
    from appliance.cli.config.changing import edit_by_hand, open_file

    edit_by_hand(open_file(config), as_json)
