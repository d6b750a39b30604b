"""The bookings and sign-ins among the records: what is taken, whose they are, and changing them."""

import json
import sqlite3
from collections.abc import Mapping, Sequence
from datetime import datetime

from appliance.core.record_format import IN_FORCE
from appliance.dialogue.bookings.diary import Booking, DiaryChange, DiaryQuery, Miss, Stay
from appliance.language.en.values.directory import Directory

_IN_FORCE = f"""SELECT id, starts, ends, resource, party, arguments, state FROM records
    WHERE diary = ? AND ends > ? AND state IN {IN_FORCE}
    ORDER BY starts"""
_SHORTEST_PHONE = 7  # digits, with which the area code or the country's may be left out


class ConflictError(Exception):
    """The diary has changed since the read-back."""


def in_force(database: sqlite3.Connection, diary: str, since: datetime) -> list[Booking]:
    return [
        Booking(key, Stay(_moment(starts), _moment(ends), resource, party), json.loads(own), state)
        for key, starts, ends, resource, party, own, state in database.execute(
            _IN_FORCE, [diary, _text(since)]
        )
    ]


def apply(database: sqlite3.Connection, record_id: str, change: DiaryChange) -> None:
    """Call it in the transaction that stores the record. Raises ConflictError."""
    if change.alters:
        booking, state = change.alters
        query = "UPDATE records SET state = ? WHERE id = ? AND state = ?"
        if not database.execute(query, [state, booking.id, booking.state]).rowcount:
            raise ConflictError
    if change.adds:
        stay, state = change.adds
        taken = (booking.stay for booking in in_force(database, change.diary, stay.starts))
        if not change.capacity.admits(stay, taken):
            raise ConflictError
        times = _text(stay.starts), _text(stay.ends)
        database.execute(
            "UPDATE records SET (diary, state, starts, ends, resource, party) = (?, ?, ?, ?, ?, ?) "
            "WHERE id = ?",
            [change.diary, state, *times, stay.resource, stay.party, record_id],
        )


def owned(
    bookings: Sequence[Booking], query: DiaryQuery, said: Mapping[str, object]
) -> list[Booking]:
    """Those that every fact fits. A family may share a number, so a name must single one out."""
    for slot, kind in sorted(query.facts.items(), key=lambda fact: fact[1] == "name"):
        held = {str(booking.values.get(slot, "")) for booking in bookings} - {""}
        fitting = (_names if kind == "name" else _numbers if kind == "digits" else _equal)(
            str(said[slot]), held
        )
        bookings = [booking for booking in bookings if str(booking.values.get(slot)) in fitting]
    return list(bookings)


def read_misses(database: sqlite3.Connection) -> tuple[Miss, ...]:
    rows = database.execute("SELECT at, marks FROM misses ORDER BY rowid")
    return tuple(Miss(_moment(at), frozenset(json.loads(marks))) for at, marks in rows)


def write_misses(database: sqlite3.Connection, misses: tuple[Miss, ...]) -> None:
    """Within the caller's transaction."""
    if misses != read_misses(database):
        rows = [(miss.at.isoformat(" "), json.dumps(sorted(miss.marks))) for miss in misses]
        database.execute("DELETE FROM misses")
        database.executemany("INSERT INTO misses VALUES (?, ?)", rows)


def _names(said: str, held: set[str]) -> set[str]:
    fitting = Directory(dict.fromkeys(held, ())).find(said)
    if len(fitting) > 1:
        return set()
    # "Ada Byron" finds what was booked under "Byron".
    speaker = Directory({said: ()})
    return {*fitting, *(name for name in held if speaker.find(name) and not fitting)}


def _numbers(said: str, held: set[str]) -> set[str]:
    def same(number: str) -> bool:
        short, long = sorted((said, number), key=len)
        return len(short) >= _SHORTEST_PHONE and long.endswith(short.removeprefix("0"))

    return {number for number in held if number == said or same(number)}


def _equal(said: str, held: set[str]) -> set[str]:
    return {value for value in held if value.casefold() == said.casefold()}


def _moment(text: str) -> datetime:
    return datetime.fromisoformat(text)


def _text(moment: datetime) -> str:
    return moment.isoformat(" ", "seconds")
