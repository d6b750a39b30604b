"""`records bookings`, `records cancel` and `records present`."""

import sys
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from pathlib import Path

import click

from appliance.cli.options import config_path_option
from appliance.cli.records import views
from appliance.cli.records.options import json_option, masker, print_list, secrets_option
from appliance.cli.records.reader import RecordFilter, Row, record_book
from appliance.core.errors import ApplianceError
from appliance.core.record_format import IN_FORCE
from appliance.core.terminal import hanging, short_id, table
from appliance.service.control.client import config_in_use

_FORGOTTEN_AFTER = timedelta(7)  # a sign-in with no sign-out


def _table(rows: Iterable[Row]) -> Iterable[str]:
    cells = [
        (short_id(row["id"]), row["starts"][:16], row["state"], views.values_of(row))
        for row in rows
    ]
    return table(cells, ("ID", "STARTS", "STATE", "VALUES"))


@click.command()
@click.option("--day", type=click.DateTime(["%Y-%m-%d"]), help="Only those of this day.")
@secrets_option
@config_path_option
@json_option
def bookings(day: datetime | None, secrets: bool, config: Path | None, as_json: bool) -> None:
    """List the bookings from today on, in the order of their times.

    Those that the settings now rule out, as by new hours or an absence, are listed again below.

    \b
    Examples:
      appliance records bookings
      appliance records bookings --day 2030-03-07 --json
    """
    first = day.date() if day else date.today()
    with record_book() as book:
        rows = book.in_diary(("booked", "checked in"), first, first + timedelta(1) if day else None)
    rows = list(map(masker(config, secrets), rows))
    now = datetime.now().isoformat(" ")
    ruled_out = _stranded([r for r in rows if r["state"] == "booked" and r["starts"] > now], config)
    if as_json:
        return print_list(row | {"stranded": row["id"] in ruled_out} for row in rows)
    click.echo("\n".join(_table(rows)) if rows else "No bookings.")
    if ruled_out:
        again = _table(row for row in rows if row["id"] in ruled_out)
        click.echo("\n".join(["", "Ruled out by the present settings:", *again]))
    return None


def _stranded(rows: list[Row], config: Path | None) -> set[str]:
    try:
        if not (rows and (config := config or config_in_use())):
            return set()
        # The other commands need not wait for the settings' code to load.
        from appliance.cli.records.stranded import stranded

        return stranded(rows, config)
    except ApplianceError as error:
        click.echo(hanging("Warning: ", f"the hours were not checked: {error}"), err=True)
        return set()


@click.command()
@secrets_option
@config_path_option
@json_option
def present(secrets: bool, config: Path | None, as_json: bool) -> None:
    """List who is in the building: signed in, or checked in today and not marked as done.

    Those who did not sign out on an earlier day of the last week are listed apart.

    \b
    Example:
      appliance records present
    """
    now, today = datetime.now().isoformat(" "), date.today()
    with record_book() as book:
        rows = book.in_diary(("signed in", "checked in"), today - _FORGOTTEN_AFTER)
    # The staff mark a sign-in as done once they have seen to it, and its visitor is still here.
    rows = [row for row in rows if row["state"] == "signed in" or not row["done_at"]]
    rows = list(map(masker(config, secrets), rows))
    here = [row for row in rows if row["ends"] > now or row["starts"] >= today.isoformat()]
    if as_json:
        return print_list(here)
    click.echo("\n".join(_table(here)) if here else "Nobody is signed in.")
    if lapsed := [row for row in rows if row not in here and row["state"] == "signed in"]:
        click.echo("\n".join(["", "Never signed out:", *_table(lapsed)]))
    return None


@click.command()
@click.argument("typed", metavar="ID")
@click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
def cancel(typed: str, yes: bool) -> None:
    """Cancel a booking, which frees its time, or sign a visitor out.

    The record is kept. No action is run, and the visitor is not told.

    \b
    Example:
      appliance records cancel 3f2a91c4
    """
    with record_book(writable=True) as book:
        (row,) = book.rows(RecordFilter(ids=[book.whole_id(typed)]))
        what = f"the {row['diary']} of {(row['starts'] or '')[:16]}"
        if row["state"] not in IN_FORCE:
            why = f"is {row['state']} already" if row["state"] else "is no booking on this device"
            raise ApplianceError(f"{typed} {why}: `appliance records bookings` lists them")
        if not yes:
            if not sys.stdin.isatty():
                raise ApplianceError(f"this would end {what}: add --yes")
            click.confirm(f"End {what}?", abort=True, err=True)
        state = "signed out" if row["state"] == "signed in" else "cancelled"
        if not book.change_state(row, state):
            raise ApplianceError(f"{typed} has just been changed by its visitor: look again")
    click.echo(f"{state.capitalize()}: {what}.")
