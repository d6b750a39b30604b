"""`appliance records`: what visitors committed to, and what came to nothing."""

import io
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from appliance.cli.options import config_path_option, period_options
from appliance.cli.records import diary, views
from appliance.cli.records.options import json_option, masker, print_list, secrets_option
from appliance.cli.records.reader import STATUSES, RecordFilter, record_book
from appliance.core.errors import ApplianceError
from appliance.core.paths import data_folder
from appliance.core.period import period
from appliance.core.record_format import SET_ASIDE
from appliance.core.terminal import hanging, json_line

_LISTED = 50


def _statuses(_context: click.Context, _option: click.Parameter, typed: list[str]) -> list[str]:
    words = (word.strip().lower() for one in typed for word in one.split(","))
    statuses = ["committed" if word == "done" else word.replace("-", " ") for word in words]
    if set(statuses) - set(STATUSES):
        raise click.BadParameter(f"give {', '.join(STATUSES)}")
    return statuses


def _filters(command: Callable[..., None]) -> Callable[..., None]:
    status = click.option(
        "--status",
        "statuses",
        multiple=True,
        metavar="LIST",
        callback=_statuses,
        help=f"Any of {', '.join(STATUSES)}.",
    )
    form = click.option("--form", metavar="NAME", help="Only those of this form.")
    return period_options(status(form(command)))


def _choice(
    since: str | None,
    until: str | None,
    statuses: list[str],
    form: str | None,
    waiting: bool = False,
) -> RecordFilter:
    return RecordFilter(period(since, until), tuple(statuses), form, waiting=waiting)


@click.group("records", invoke_without_command=True)
@_filters
@click.option(
    "-n",
    "--last",
    type=click.IntRange(1, 10**9),
    metavar="COUNT",
    help=f"Only the newest. By default {_LISTED} in a list, and all in an export.",
)
@click.option("--waiting", is_flag=True, help="Only those that the staff have not marked as done.")
@click.option("--csv", "as_csv", is_flag=True, help="Export as CSV, a row to each order line.")
@click.option("--json", "as_json", is_flag=True, help="Export as a JSON list.")
@secrets_option
@config_path_option
@click.pass_context
def command(
    context: click.Context,
    /,
    last: int | None,
    as_csv: bool,
    as_json: bool,
    secrets: bool,
    config: Path | None,
    **filters: Any,
) -> None:
    """List and export bookings, orders and other actions.

    Drafts that were frozen or abandoned are here too, and so are actions whose outcome is unknown.

    \b
    Examples:
      appliance records --since today
      appliance records --status unknown,frozen,abandoned
      appliance records show 3f2a91c4
      appliance records bookings
      appliance records --status committed --csv > bookings.csv
    """
    if context.invoked_subcommand:
        if last or as_csv or as_json or secrets or any(filters.values()):
            raise click.UsageError(f"put the options after `{context.invoked_subcommand}`")
        context.default_map = {context.invoked_subcommand: {"config": config}}
        return
    if as_csv and as_json:
        raise click.UsageError("give either --csv or --json")
    choice, mask = _choice(**filters), masker(config, secrets)
    with record_book() as book:
        if as_json:
            print_list(map(mask, book.rows(choice, last)))
        elif as_csv:
            out = io.TextIOWrapper(sys.stdout.buffer, "utf-8", newline="")
            views.write_csv(lambda: map(mask, book.rows(choice, last)), out)
            out.detach().flush()
        elif total := book.count(choice):
            for line in views.listing(map(mask, book.rows(choice, last or _LISTED))):
                click.echo(line)
            if total > (last or _LISTED):
                click.echo(f"The newest {last or _LISTED} of {total}: -n shows more.", err=True)
        else:
            click.echo("No records match." if any(filters.values()) else "No records yet.")
    _warn_of_damaged_files("some records may be only in {}, which was damaged and set aside")


def _warn_of_damaged_files(warning: str) -> None:
    for path in sorted(data_folder().glob(SET_ASIDE)):
        click.echo(hanging("Warning: ", warning.format(path)), err=True)


@command.command()
@click.argument("typed", metavar="ID")
@secrets_option
@config_path_option
@json_option
def show(typed: str, secrets: bool, config: Path | None, as_json: bool) -> None:
    """Show one record in full, with what was said and heard.

    \b
    Example:
      appliance records show 3f2a91c4
    """
    with record_book() as book:
        (row,) = map(masker(config, secrets), book.rows(RecordFilter(ids=[book.whole_id(typed)])))
    for line in [json_line(row)] if as_json else views.in_full(row):
        click.echo(line)


@command.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@_filters
@click.option("--all", "everything", is_flag=True, help="Every record.")
@click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
@json_option
def delete(
    ids: tuple[str, ...], everything: bool, yes: bool, as_json: bool, **filters: Any
) -> None:
    """Delete records for good. Nothing else ever deletes one that was confirmed.

    A draft whose visitor is still there, and an action that is still running, are kept. So is
    a booking or a sign-in that has not ended, unless you give its ID or --all.

    \b
    Examples:
      appliance records delete 3f2a91c4
      appliance records delete --until "90 days ago"
      appliance records delete --status abandoned --yes
    """
    if everything == bool(ids or any(filters.values())):
        raise click.UsageError("say which: give IDs, --until, --status or --form, or else --all")
    with record_book(writable=True) as book:
        whole_ids = tuple(map(book.whole_id, ids))
        choice = _choice(**filters)._replace(ids=whole_ids, spare_bookings=not (ids or everything))
        count = book.count(choice, only_closed=True)
        if count and not yes:
            if not sys.stdin.isatty():
                raise ApplianceError(f"this would delete {_records(count)} for good: add --yes")
            click.confirm(f"Delete {_records(count)} for good?", abort=True, err=True)
        deleted, traceless = book.delete(choice)
        kept = book.count(choice)
    if as_json:
        click.echo(json_line({"deleted": deleted, "kept": kept}))
    else:
        click.echo(f"Deleted {_records(deleted)}." + f" Kept {kept} still in use." * bool(kept))
    if not traceless:
        cure = "another program has the file open, so traces remain: run this again when it is done"
        click.echo(hanging("Warning: ", cure), err=True)
    _warn_of_damaged_files("{} was set aside with copies of records, and is not touched")


def _records(count: int) -> str:
    return f"{count} record{'s' * (count != 1)}"


for subcommand in diary.bookings, diary.present, diary.cancel:
    command.add_command(subcommand)
