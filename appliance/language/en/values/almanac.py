"""The calendar's names, and steps on it."""

from datetime import date, timedelta

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July", "August"),
    *("September", "October", "November", "December"),
)

WEEKDAY = rf"(?:{'|'.join(WEEKDAYS)}|tues|weds|thurs?|fri)"
MONTH = rf"(?:{'|'.join(MONTHS)}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)"


def weekday_number(word: str) -> int:
    """Monday is 0."""
    return [name[:3].lower() for name in WEEKDAYS].index(word[:3].lower())


def month_number(word: str) -> int:
    return [name[:3].lower() for name in MONTHS].index(word[:3].lower()) + 1


def existing(*triples: tuple[int, int, int]) -> list[date]:
    """Each year, month and day that the calendar has."""
    days = []
    for triple in triples:
        try:
            days.append(date(*triple))
        except ValueError:
            continue
    return days


def coming(today: date, month: int, day: int) -> list[date]:
    days = existing((today.year, month, day), (today.year + 1, month, day))
    ahead = [day for day in days if day >= today]
    # Last week's date is more likely a slip than a plan for next year.
    just_past = [day for day in days if 0 < (today - day).days <= 7]
    return just_past or ahead[:1]


def weekday_after(day: date, word: str) -> date:
    return day + timedelta((weekday_number(word) - day.weekday() - 1) % 7 + 1)


def in_week_of(day: date, word: str) -> date:
    return day + timedelta(weekday_number(word) - day.weekday())


def days_in_month_of(day: date) -> list[date]:
    return existing(*((day.year, day.month, number) for number in range(1, 32)))
