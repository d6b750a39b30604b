"""Which values a slot allows, and how its values and limits are put into words."""

from datetime import date, timedelta

from appliance.language.en.spoken import (
    listed,
    spoken_date,
    spoken_digits,
    spoken_duration,
    spoken_time,
)
from appliance.language.en.text import Value
from appliance.language.en.values.almanac import WEEKDAYS
from appliance.settings.forms import Slot
from appliance.settings.template import fill
from appliance.settings.wording import Wording

_LEAST = {"number": 0, "date": 0, "duration": 1, "digits": 1}
_MOST = {"number": 1_000_000, "date": 3660, "duration": 7 * 86400, "digits": 30}


def bounds(slot: Slot) -> tuple[int, int]:
    least = _LEAST[slot.type] if slot.min is None else int(slot.min)
    return least, _MOST[slot.type] if slot.max is None else int(slot.max)


def in_range(slot: Slot, value: Value, today: date) -> bool:
    if slot.type == "time":
        opens, closes = str(slot.min or "00:00"), str(slot.max or "24:00")
        if opens > closes:
            return not closes < str(value) < opens
        return opens <= str(value) <= closes or (value, slot.max) == ("00:00", "24:00")
    if slot.type not in _LEAST:
        return True
    least, most = bounds(slot)
    if slot.type == "date":
        day = date.fromisoformat(str(value))
        allowed = WEEKDAYS[day.weekday()] in (slot.weekdays or WEEKDAYS)
        return allowed and least <= (day - today).days <= most
    return least <= (len(str(value)) if slot.type == "digits" else int(value)) <= most


def spoken(slot: Slot, value: Value, today: date, wording: Wording) -> str:
    if slot.secret:
        end = spoken_end(slot, str(value))
        return fill(wording.secret, end=" ".join(end)) if end else wording.hidden
    return _in_full(slot, value, today)


def spoken_end(slot: Slot, secret: str) -> str:
    short = len(secret) < 6 or slot.type not in ("digits", "text")
    return "" if short else secret[-min(4, len(secret) // 3) :]


def _in_full(slot: Slot, value: Value, today: date) -> str:
    match slot.type:
        case "date":
            return spoken_date(date.fromisoformat(str(value)), today)
        case "time":
            return spoken_time(str(value))
        case "duration":
            return spoken_duration(int(value))
        case "digits":
            return spoken_digits(str(value))
        case "yes/no":
            return "yes" if value else "no"
    return str(value)


def refusal(slot: Slot, value: Value, today: date, wording: Wording) -> str:
    """Why a value is out of range."""
    if slot.type == "date" and str(value) < today.isoformat() and bounds(slot)[0] >= 0:
        return fill(wording.passed, value=spoken(slot, value, today, wording))
    if slot.refusal:
        return slot.refusal
    if slot.type == "digits":
        count = " to ".join(map(str, dict.fromkeys(bounds(slot))))
        return fill(wording.wrong_length, label=slot.spoken, count=count)
    if slot.weekdays and WEEKDAYS[date.fromisoformat(str(value)).weekday()] not in slot.weekdays:
        return fill(wording.wrong_weekday, options=listed(slot.weekdays))
    least, most = (_limit(slot, limit, today) for limit in (slot.min, slot.max))
    if not (least or most):
        return fill(wording.impossible, label=slot.spoken)
    return fill(wording.out_of_range, label=slot.spoken, min=least, max=most)


def _limit(slot: Slot, limit: Value | None, today: date) -> str:
    if limit is None:
        return ""
    if slot.type == "date":
        limit = (today + timedelta(int(limit))).isoformat()
    return _in_full(slot, limit, today)
