"""`appliance logs`: find a visit, and see what happened in it and why."""

import shlex
import sys
from pathlib import Path
from typing import Any

import click

from appliance.cli.logs import views
from appliance.cli.options import (
    journal_option,
    period_options,
    suggested_config_option,
    with_config,
)
from appliance.cli.records.reader import RecordFilter, record_book
from appliance.core.errors import ApplianceError
from appliance.core.paths import data_folder
from appliance.core.period import period
from appliance.core.terminal import hanging, json_line, moment, printable, short_id
from appliance.journal.entries import OUTCOMES
from appliance.journal.erasing import erase
from appliance.journal.reading import JournalReader, Search, Summary, reader

_LISTED = 30
_LONGEST_TEXT = 200
_WHY_NOTHING = {
    "wake": "In wake mode nothing is stored until the phrase has been heard.",
    "button": "In button mode nothing is stored until the button is pressed.",
}


def _outcomes(_context: click.Context, _option: click.Parameter, typed: list[str]) -> list[str]:
    named = ["-".join(word.lower().split()) for one in typed for word in one.split(",")]
    if set(named) - set(OUTCOMES):
        raise click.BadParameter(f"give {', '.join(OUTCOMES)}")
    return named


def _visit(_context: click.Context, _option: click.Parameter, typed: str | None) -> str | None:
    if typed is None or typed == "last" or (typed.isdecimal() and len(typed) < 18):
        return typed
    raise click.BadParameter("give a visit's number or `last`; to look for words, use --text")


@click.command("logs")
@click.argument("visit", required=False, callback=_visit)
@period_options
@click.option("--text", metavar="WORDS", help="Visits in which all these words were said.")
@click.option(
    "--outcome",
    "outcomes",
    multiple=True,
    metavar="LIST",
    callback=_outcomes,
    help=f"Any of {', '.join(OUTCOMES)}.",
)
@click.option(
    "-n",
    "--last",
    type=click.IntRange(1, 100_000),
    metavar="COUNT",
    help=f"How many of the newest to list: {_LISTED} by default.",
)
@click.option("-f", "--follow", is_flag=True, help="Print what happens as it is stored.")
@click.option("-v", "--verbose", is_flag=True, help="Also each change of floor, duck and pause.")
@click.option(
    "--plot", is_flag=False, flag_value="", metavar="[FILE.png]", help="Draw the visit's timeline."
)
@click.option(
    "--export",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE.toml",
    help="Write the visit and its audio as a scene for `simulate`.",
)
@click.option("--erase", "erasing", is_flag=True, help="Erase the visit for good.")
@click.option("--records", is_flag=True, help="With --erase: its records of actions too.")
@click.option("-y", "--yes", is_flag=True, help="With --erase: do not ask first.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@journal_option
@suggested_config_option
def command(visit: str | None, folder: Path | None, as_json: bool, **given: Any) -> None:
    """List visits, or show one (a number, or `last`) with the reason for every stop.

    Sounds that never became a turn are here too, under the outcome `ignored`.

    \b
    Examples:
      appliance logs --since "yesterday 2pm" --until 3pm
      appliance logs --outcome ignored,unanswered --text parking
      appliance logs 412
      appliance logs 412 --plot
      appliance logs 412 --export complaint.toml
      appliance logs 412 --erase
      appliance logs --follow
    """
    if visit is None and (given["plot"] == "last" or (given["plot"] or "").isdecimal()):
        visit, given["plot"] = given["plot"][:17], ""
    _check_combination(visit, folder, given)
    if given["follow"]:
        for data, lines in views.Follower(folder, given["verbose"]).forever():
            _print([json_line(data)] if as_json else lines)
    elif given["erasing"]:
        _erase(visit, folder, given["records"], given["yes"], as_json)
    elif visit is None and given["plot"] is None and not given["export"]:
        _list(folder, as_json, given)
    else:
        with reader(folder) as journal:
            _one(journal, journal.visit(_number(visit)), as_json, given)


def _check_combination(visit: str | None, folder: Path | None, given: dict[str, Any]) -> None:
    of_one = bool(visit or given["export"] or given["erasing"] or given["plot"] is not None)
    searching = any(given[name] for name in ("since", "until", "text", "outcomes", "last"))
    if of_one + searching + given["follow"] > 1:
        raise click.UsageError("give one of: a visit, options that find visits, or --follow")
    if given["erasing"] and (not visit or given["export"] or given["plot"] is not None):
        raise click.UsageError("--erase takes a visit's number, and neither --plot nor --export")
    if given["records"] and (folder or not given["erasing"]):
        raise click.UsageError("--records goes with --erase, on the service's own journal")
    if len(given["text"] or "") > _LONGEST_TEXT:
        raise click.UsageError(f"--text is over the limit of {_LONGEST_TEXT} characters")


def _number(visit: str | None) -> int | None:
    return None if visit in (None, "last") else int(str(visit))


def _print(lines: list[str]) -> None:
    if lines:
        click.echo("\n".join(lines))


def _list(folder: Path | None, as_json: bool, given: dict[str, Any]) -> None:
    timed, text = bool(given["since"] or given["until"]), printable(given["text"] or "").strip()
    search = Search(period(given["since"], given["until"]), text, given["outcomes"], timed)
    with reader(folder) as journal:
        found, settings = views.find(journal, search, given["last"] or _LISTED), journal.settings()
    _print([json_line(found)] if as_json else list(views.listing(found)))
    if as_json:
        return
    if found["more"]:
        click.echo(f"These are the newest {len(found['visits'])}: -n shows more.", err=True)
    elif not found["visits"]:
        why = _WHY_NOTHING.get(settings.get("listening.mode", ""), "") * timed
        if text and settings.get("journal.transcripts") is False:
            why = "Transcripts are off (journal.transcripts)."
        none = "No visits match." if timed or text or given["outcomes"] else "No visits yet."
        click.echo(hanging("", f"{none} {why}"))


def _one(journal: JournalReader, visit: Summary, as_json: bool, given: dict[str, Any]) -> None:
    files, lines = [], []
    if given["plot"] is not None:
        from appliance.cli.logs.picture import draw_visit

        files.append(Path(given["plot"] or f"visit-{visit.id}.png"))
        if files[0].suffix.lower() != ".png":
            raise ApplianceError(f"{files[0]} is no name for the picture: end it with .png")
        draw_visit(visit, journal.entries(visit.id), files[0])
        lines.append(printable(f"Wrote {files[0]}."))
    if path := given["export"]:
        from appliance.cli.logs.export import export

        exported = export(journal, visit, path)
        files += exported.files
        lines += _about_scene(path, *exported, given["config"])
    if as_json:
        written = {"files": list(map(str, files))}
        click.echo(json_line(written if files else views.as_data(journal, visit)))
    else:
        _print(lines or list(views.in_full(journal, visit, given["verbose"])))


def _about_scene(
    path: Path, files: list[Path], complaints: list[int], left_out: int, config: Path | None
) -> list[str]:
    said = f"Wrote {path} and {len(files) - 1} sound files, which hold the visitor's voice."
    if complaints:
        steps = ", ".join(map(str, complaints))
        said += f" The scene fails until it takes what was ignored at step {steps}."
    if left_out:
        said += f" Turns left out, as secret or because their audio was pruned: {left_out}."
    replay = with_config(f"appliance simulate -v {shlex.quote(str(path))}", config or Path("FILE"))
    return [hanging("", f"{said} To try other settings:"), printable(f"  {replay}")]


def _erase(
    typed: str | None, folder: Path | None, records_too: bool, yes: bool, as_json: bool
) -> None:
    with reader(folder) as journal:
        visit = journal.visit(_number(typed))
        records = views.record_ids(journal.entries(visit.id))
    if not yes:
        if not sys.stdin.isatty():
            raise ApplianceError(f"this would erase visit {visit.id} for good: add --yes")
        question = f"Erase visit {visit.id}, of {moment(visit.time)}, for good?"
        click.confirm(question, abort=True, err=True)
    deleted, kept, traces = 0, records, []
    if folder is None and records:
        with record_book(writable=records_too) as book:
            deleted, traceless = (
                book.delete(RecordFilter(ids=records)) if records_too else (0, True)
            )
            kept = [row["id"] for row in book.rows(RecordFilter(ids=records))]
        traces += ["another program has the records open: close it"] * (not traceless)
    traces += erase(folder or data_folder(), visit.id)
    if as_json:
        outcome = {"records_deleted": deleted, "records_kept": kept, "traces": traces}
        click.echo(json_line({"erased": visit.id} | outcome))
    else:
        click.echo(f"Erased visit {visit.id}." + f" Records deleted: {deleted}." * records_too)
        if kept and folder is None:
            click.echo("Its records are kept, with their values and words. To delete them:")
            click.echo(f"  appliance records delete {' '.join(map(short_id, kept))}")
        for trace in traces:
            click.echo(hanging("Traces may remain: ", trace), err=True)
