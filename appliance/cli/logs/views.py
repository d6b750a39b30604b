"""What `appliance logs` prints: a list of visits, one visit, or entries as they come."""

import time
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from appliance.core.period import TimeRange
from appliance.core.terminal import (
    cells,
    columns,
    hanging,
    moment,
    printable,
    short_id,
    span,
    time_of_day,
)
from appliance.journal.entries import FAULTS, Entry
from appliance.journal.explain import Explainer, Explanation, changed_settings, happening
from appliance.journal.reading import JournalReader, News, Search, Summary, reader

_RUNNING = ("started", "stopped", "stopped abruptly")
_NOTABLE = (
    *{*FAULTS, *_RUNNING},
    *("mute", "service", "microphone", "disk", "clock jumped", "reload", "notes lost"),
)
_DETAILS = ("floor", "hold")
_WHO_COLUMNS = 8
_POLL_SECONDS = 0.5
_RECENT_NEWS = 20
_MAY_STILL_GROW = 3  # visits: an action's result can come after its visitor has left


def _is_trouble(news: News) -> bool:
    fields = news.fields
    well = fields.get("state") in ("starting", "listening") and not fields.get("cause")
    return not (well or fields.get("muted") is False or fields.get("condition") == "ok")


def _news_as_data(news: News, remark: str = "") -> dict[str, Any]:
    text = happening(news.kind, news.fields) + remark
    return {"time": news.time, "kind": news.kind, "text": text}


def news_in(journal: JournalReader, period: TimeRange, most: int) -> list[dict[str, Any]]:
    """What befell the appliance itself: often the reason why there is no visit to find."""
    notable = journal.news(period, _NOTABLE, most)
    found = [_news_as_data(news) for news in notable if news.kind != "service" or _is_trouble(news)]
    found += [
        {"time": change.time, "kind": "settings", "text": f"Settings: {changed_settings(change)}"}
        for change in journal.changes(period)
    ]
    return sorted(found, key=lambda news: news["time"])[-most:]


def trouble_at(journal: JournalReader, when: float) -> list[dict[str, Any]]:
    """Why it could not have answered at that moment, if it could not."""
    for run in journal.news(TimeRange(0, when), _RUNNING, 1)[-1:]:
        lasting = [run]
        if run.kind == "started":
            states = journal.news(TimeRange(run.time, when), ("mute", "service", "microphone"), 1)
            lasting = list(filter(_is_trouble, states))
        return [_news_as_data(news, "; still so then") for news in lasting]
    return []


def find(journal: JournalReader, search: Search, most: int) -> dict[str, Any]:
    visits = journal.newest(search, most + 1)
    more, visits = len(visits) > most, visits[-most:]
    news = []
    if not (search.text or search.outcomes):
        since = visits[0].time if more else search.period.since
        news = news_in(journal, TimeRange(since, search.period.until), most)
        news = trouble_at(journal, search.period.since) * (not more) + news
    return {"visits": [visit._asdict() for visit in visits], "news": news, "more": more}


def listing(found: dict[str, Any]) -> Iterator[str]:
    width = max([5, *(len(str(visit["id"])) for visit in found["visits"])])
    if found["visits"]:
        yield f"{'Visit':>{width}}  {'Began':19}  Turns  Outcomes, and first words"
    for row in sorted([*found["visits"], *found["news"]], key=lambda row: row["time"]):
        if "id" not in row:
            yield hanging(f"{'-':>{width}}  {moment(row['time'])}  ", row["text"])
            continue
        doubt = " " if row["trusted"] else "?"
        label = f"{row['id']:>{width}}  {moment(row['time'])}{doubt} {row['turns']:>5}  "
        telling = [name for name in row["outcomes"] if name != "answered"] or row["outcomes"]
        outcomes = ", ".join(telling + ["going on"] * row["live"])
        yield _cut_to_fit(label + outcomes + f': "{row["opening"]}"' * bool(row["opening"]))
    if not all(visit["trusted"] for visit in found["visits"]):
        yield "? The clock was not set, so this time may be days wrong."


def _cut_to_fit(line: str) -> str:
    line, room = printable(line), columns()
    if cells(line) <= room:
        return line
    while cells(line) > room - 3:
        line = line[:-1]
    return line + "..."


def record_ids(entries: list[Entry]) -> list[str]:
    tools = (entry.fields for entry in entries if entry.kind == "tool")
    states = {fields["id"]: fields["state"] for fields in tools if fields["form"]}
    return [name for name, state in states.items() if state != "undone"]


def as_data(journal: JournalReader, visit: Summary) -> dict[str, Any]:
    entries, settings = journal.entries(visit.id), journal.settings(visit.settings)
    explainer = Explainer(entries, settings)
    return visit._asdict() | {
        "settings": {key: value for key, value in settings.items() if not isinstance(value, dict)},
        "audio": journal.has_sound(visit.id),
        "records": record_ids(entries),
        "entries": [_entry_as_data(entry, explainer) for entry in _in_order(entries)],
    }


def _entry_as_data(entry: Entry, explainer: Explainer) -> dict[str, Any]:
    """Its keys are the names of the journal's columns."""
    told = explainer.tell(entry)
    row = {"facts" if name == "fields" else name: it for name, it in asdict(entry).items()}
    return row | {"why": told.why or ("" if entry.kind == "reply" else told.words)}


def _in_order(entries: list[Entry]) -> list[Entry]:
    """By their beginnings, but a joined turn comes after the first try at it."""
    return sorted(entries, key=lambda entry: entry.end if entry.fields.get("joined") else entry.at)


def in_full(journal: JournalReader, visit: Summary, verbose: bool) -> Iterator[str]:
    entries = journal.entries(visit.id)
    explainer = Explainer(entries, journal.settings(visit.settings))
    yield hanging(f"Visit {visit.id}, ", _heading(visit))
    yield ""
    for entry in _in_order(entries):
        if verbose or entry.kind not in _DETAILS:
            yield from _lines(visit.time + entry.at, explainer.tell(entry))
    if records := record_ids(entries):
        yield ""
        yield from (f"Its record: appliance records show {short_id(name)}" for name in records)
    if journal.has_sound(visit.id):
        yield ""
        yield f"To replay it: appliance logs {visit.id} --export visit-{visit.id}.toml"


def _heading(visit: Summary) -> str:
    doubt = "" if visit.trusted else " by a clock that was not set"
    length = "going on" if visit.live else span(visit.seconds)
    return f"{moment(visit.time)}{doubt}, {length}: {', '.join(visit.outcomes)}"


def _lines(when: float, told: Explanation) -> Iterator[str]:
    label = f"{time_of_day(when)}.{int(when % 1 * 10)} {told.who:{_WHO_COLUMNS}} "
    yield hanging(label, told.words)
    if told.why:
        yield hanging(" " * (len(label) + 2), told.why)


class Follower:
    """Polls the journal for `logs --follow`, and gives each entry once it is complete."""

    def __init__(self, folder: Path | None, verbose: bool) -> None:
        self._folder, self._verbose = folder, verbose
        self._given: dict[int, int] = {}  # for each visit, how many entries
        with reader(folder) as journal:
            for visit in journal.newest(Search(), _MAY_STILL_GROW):
                self._given[visit.id] = 0 if visit.live else len(journal.entries(visit.id))
            self._news = news_in(journal, TimeRange(), _RECENT_NEWS)

    def forever(self) -> Iterator[tuple[dict[str, Any], list[str]]]:
        while True:
            yield from self.look()
            time.sleep(_POLL_SECONDS)

    def look(self) -> list[tuple[dict[str, Any], list[str]]]:
        """Each as data and as lines. The file is not held open, so that it can be erased from."""
        with reader(self._folder) as journal:
            before, self._news = self._news, news_in(journal, TimeRange(), _RECENT_NEWS)
            news = [news for news in self._news if news not in before]
            fresh = [(n, list(_lines(n["time"], Explanation("", n["text"])))) for n in news]
            newest = journal.newest(Search(), 1)
            first = min([*self._given, *(visit.id for visit in newest)], default=0)
            visits = journal.from_id(first if self._given else 0)
            fresh += [item for visit in visits for item in self._fresh(journal, visit)]
            self._given = {visit.id: self._given[visit.id] for visit in visits[-_MAY_STILL_GROW:]}
        return fresh

    def _fresh(
        self, journal: JournalReader, visit: Summary
    ) -> Iterator[tuple[dict[str, Any], list[str]]]:
        entries, given = journal.entries(visit.id), self._given.setdefault(visit.id, 0)
        unfinished = (e.number for e in entries if e.kind == "reply" and "lasted" not in e.fields)
        self._given[visit.id] = ready = (
            next(unfinished, len(entries)) if visit.live else len(entries)
        )
        explainer = Explainer(entries, journal.settings(visit.settings))
        heading = [] if given else [f"Visit {visit.id}, {moment(visit.time)}"]
        for entry in entries[given:ready]:
            when = visit.time + entry.at
            shown = entry.kind not in _NOTABLE and (self._verbose or entry.kind not in _DETAILS)
            lines = [*heading, *(_lines(when, explainer.tell(entry)) if shown else ())]
            heading = []
            yield {"visit": visit.id, "time": when} | _entry_as_data(entry, explainer), lines
