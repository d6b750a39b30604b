"""Records as a list, in full, and as CSV."""

import csv
import json
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from itertools import zip_longest
from pathlib import Path
from typing import TextIO

from appliance.cli.records.reader import Row
from appliance.core.errors import ApplianceError
from appliance.core.files import read_bytes, text_of
from appliance.core.terminal import printable, short_id, table

_SECRET = "[secret]"
_NEVER_SECRET = {"stated_restrictions": True}  # it is no slot, and staff must see an allergy
_ADVICE = {
    "unknown": "It may or may not have been done. Look for its key at the other end.",
    "frozen": "It was not confirmed, and nothing was done.",
    "abandoned": "The visitor left before confirming, and nothing was done.",
}
_FIRST = ("id", "at", "status", "form", "action")
_LAST = (
    *("detail", "live", "idempotency_key", "confirmation", "confirmation_heard"),
    *("reply_number", "cut", "visitor_said", "visitor_heard"),
)
# A spreadsheet that expects semicolons starts a new cell after each, quoted or not.
_FORMULA = re.compile(r'(^|;)(?=[\s"]*[-=+@\uff0d\uff1d\uff0b\uff20])')


def secret_masker(config: Path | None) -> Callable[[Row], Row]:
    """A committed row holds its secret slots, and only the settings say which those are."""
    try:
        text = text_of(read_bytes(config, 1, "shorten it"), config) if config else ""
        open_slots = {
            form["name"]: {slot["name"]: not slot.get("secret") for slot in form.get("slot", ())}
            for form in tomllib.loads(text).get("form", ())
        }
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ApplianceError(
            f"{config} is not valid, so it cannot tell which slots are secret: "
            "run `appliance config check`, or add --secrets"
        ) from None

    def mask(row: Row) -> Row:
        # A slot that the settings no longer have may be the secret that its visitor gave.
        otherwise = not any(_SECRET in words for words in row["visitor_said"])
        is_open = _NEVER_SECRET | open_slots.get(row["form"], {})
        hidden = {name: _SECRET for name in row["arguments"] if not is_open.get(name, otherwise)}
        return row | {"arguments": row["arguments"] | hidden}

    return mask


def listing(rows: Iterable[Row]) -> Iterator[str]:
    cells = [
        (short_id(row["id"]), row["at"][:16], row["status"], row["form"], _values(row))
        for row in rows
    ]
    return table(cells, ("ID", "WHEN", "STATUS", "FORM", "VALUES"))


def _values(row: Row) -> str:
    given = {name: value for name, value in row["arguments"].items() if value not in (None, "", {})}
    return " ".join(f"{name}={_text(value)}" for name, value in given.items())


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def in_full(row: Row) -> Iterator[str]:
    heard = "every value was played" if row["confirmation_heard"] else "not heard in full"
    rows = [
        ("ID", f"{short_id(row['id'])}, in full {row['id']}"),
        ("When", row["at"]),
        ("Status", f"{row['status']}. {_ADVICE.get(row['status'], '')}".removesuffix(". ")),
        ("Form", row["form"]),
        ("Action", row["action"] or "none: this record is the result"),
        ("Key", row["action"] and row["idempotency_key"]),
        ("Detail", row["detail"]),
        *((f"- {name}", _text(value)) for name, value in row["arguments"].items()),
        ("Read-back", row["confirmation"] and f"{row['confirmation']} ({heard})"),
        ("Cut by", row["cut"]),
    ]
    # The two lists need not alternate, so they are not woven into one conversation.
    for label, turns in ("Visitor said", "visitor_said"), ("Visitor heard", "visitor_heard"):
        numbered = [f"{n}. {words}" for n, words in enumerate(row[turns], 1)]
        rows += zip_longest([label], numbered, fillvalue="")
    return table(pair for pair in rows if pair[1])


def write_csv(rows: Callable[[], Iterable[Row]], out: TextIO) -> None:
    """Each slot gets a column. The rows are read twice, so that none need be held."""
    slots: dict[str, None] = {}
    is_ascii = True
    for row in rows():
        slots |= dict.fromkeys(row["arguments"])
        is_ascii = is_ascii and json.dumps(row, ensure_ascii=False).isascii()
    if not (is_ascii or out.isatty()):
        out.write("\ufeff")  # without it Excel misreads accents
    writer = csv.writer(out)
    names = [f"slot {name}" if name in (*_FIRST, *_LAST) else name for name in slots]
    writer.writerow(map(_cell, (*_FIRST, *names, *_LAST)))
    for row in rows():
        values = map(row["arguments"].get, slots)
        writer.writerow(map(_cell, (*map(row.get, _FIRST), *values, *map(row.get, _LAST))))


def _cell(value: object) -> object:
    """An apostrophe before what could start a formula keeps it text."""
    if value is None or type(value) in (int, float):
        return value
    text = " | ".join(map(_text, value)) if isinstance(value, list) else _text(value)
    return _FORMULA.sub(r"\1'", printable(text))
