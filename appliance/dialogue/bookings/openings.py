"""Works out the free times from the opening hours, each resource's own, and what is taken."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, datetime, timedelta

from appliance.dialogue.bookings.diary import Capacity, Stay
from appliance.dialogue.step_context import StepContext
from appliance.language.en.slots.limits import in_range
from appliance.language.en.slots.menus import Terms
from appliance.language.en.text import Values
from appliance.settings.forms import Form
from appliance.settings.hours import HoursSettings, Span, spans_of

DAYS_AHEAD = 180  # unless the date slot has a `max`


class Timetable:
    """The times at which a booking with these values could start."""

    def __init__(
        self, step: StepContext, form: Form, values: Values, stays: Iterable[Stay] = ()
    ) -> None:
        """`stays` are those that are taken or, from the operator's own system, free."""
        assert form.day and form.time
        self._day, self._time, self._form, self._values = form.day, form.time, form, values
        self._rules, self._hours, self._now = form.booking, step.settings.hours, step.now
        self._menus = step.knowledge.menus[form.name]
        self.party = int(values.get(form.party.name, 1)) if form.party else 1
        self.last_day = step.now.date() + timedelta(int(form.day.max or DAYS_AHEAD))
        self._stays: dict[date, list[Stay]] = defaultdict(list)
        for stay in stays:
            for ahead in range(-1, (stay.ends.date() - stay.starts.date()).days + 1):
                self._stays[stay.starts.date() + timedelta(ahead)].append(stay)
        self.resources = self._resources()

    def _terms(self, resource: str) -> Terms:
        menu = self._menus.get(self._rules.resource or "")
        return menu.terms.get(resource, Terms()) if menu else Terms()

    def _resources(self) -> list[str]:
        """Those that could take it, the smallest first, so that a large one is left free."""
        if not (slot := self._rules.resource):
            able = [""]
        else:
            able = (
                [str(self._values[slot])] if slot in self._values else [*self._menus[slot].values]
            )
        able = [one for one in able if self.party <= (self.capacity(one).seats or self.party)]
        # With nothing chosen it is the first kind of booking, and not whatever is free.
        usual = (
            {}
            if slot in self._values
            else {n: m.values[0] for n, m in self._menus.items() if m.values}
        )
        offered = [one for one in able if self._terms(one).allows({**usual, **self._values})]
        return sorted(offered, key=lambda one: self.capacity(one).seats or 0)

    def capacity(self, resource: str) -> Capacity:
        terms, rules = self._terms(resource), self._rules
        seats = terms.seats or rules.seats
        usual = None if seats and not rules.resource else 1
        return Capacity(terms.capacity or rules.capacity or usual, seats)

    def implied(self, resource: str) -> Values:
        """An optional choice that was left open is the first that the resource offers."""
        offers = self._terms(resource).offers
        first = {
            slot: min(some, key=self._menus[slot].values.index) for slot, some in offers.items()
        }
        return {slot: choice for slot, choice in first.items() if slot not in self._values}

    def length(self, resource: str = "") -> timedelta:
        values = {**self.implied(resource), **self._values, self._rules.resource or "": resource}
        for slot in self._form.slots:
            if slot.type == "duration" and slot.name in values:
                return timedelta(seconds=int(values[slot.name]))
        chosen = sorted(self._menus, key=lambda slot: slot == self._rules.resource)
        terms = (self._menus[slot].terms.get(str(values.get(slot)), Terms()) for slot in chosen)
        return timedelta(minutes=next((t.minutes for t in terms if t.minutes), self._rules.minutes))

    def spans(self, resource: str, day: date) -> list[Span]:
        return working_spans(self._hours, self._terms(resource), day)

    def on(self, day: date, named: datetime | None = None) -> list[Stay]:
        """Those of the hours that begin on this day: one for each start, in order.

        With `any_time`, a start that the visitor has `named` is tried in place of the usual ones.
        """
        if day > self.last_day or not in_range(self._day, day.isoformat(), self._now.date()):
            return []
        soonest = self._now + timedelta(minutes=self._rules.notice_minutes)
        free: dict[datetime, Stay] = {}
        for stay in self._listed(day) if self._rules.free else self._untaken(day, named):
            if stay.starts > soonest and in_range(self._time, f"{stay.starts:%H:%M}", day):
                free.setdefault(stay.starts, stay)
        return [free[start] for start in sorted(free)]

    def _listed(self, day: date) -> Iterator[Stay]:
        chosen = str(self._values.get(self._rules.resource or "", ""))
        for stay in self._stays[day]:
            if stay.starts.date() == day and stay.resource in (chosen or stay.resource, ""):
                who = stay.resource or chosen
                yield Stay(stay.starts, _end(stay.starts, self.length(who)), who, self.party)

    def _untaken(self, day: date, named: datetime | None) -> Iterator[Stay]:
        every = timedelta(minutes=self._rules.every)
        for resource in self.resources:
            length, capacity = self.length(resource), self.capacity(resource)
            for opens, closes in self.spans(resource, day):
                usual = (opens + n * every for n in range((closes - opens) // every + 1))
                for start in [named] if named and self._rules.any_time else usual:
                    stay = Stay(start, _end(start, length), resource, self.party)
                    is_open = opens <= start and stay.ends <= closes and _exists(start)
                    if is_open and capacity.admits(stay, self._stays[day]):
                        yield stay


def working_spans(hours: HoursSettings | None, terms: Terms, day: date) -> list[Span]:
    """When the place is open, and the resource that has these terms is there."""
    if hours is None or any(day in dates for dates in terms.away):
        return []
    spans = hours.spans(day)
    own = spans_of(terms.hours, day) if terms.hours else spans
    shared = ((max(a, c), min(b, d)) for a, b in spans for c, d in own)
    return [(start, end) for start, end in shared if start < end]


def _exists(moment: datetime) -> bool:
    """The hour that summer time skips does not."""
    return datetime.fromtimestamp(moment.timestamp()) == moment


def _end(start: datetime, length: timedelta) -> datetime:
    """Across a change of the clocks, the later of the two readings."""
    return max(start + length, datetime.fromtimestamp(start.timestamp() + length.total_seconds()))
