"""Finds the bookings that a later change of hours, or an absence, has left with nobody there."""

from datetime import datetime, timedelta
from pathlib import Path

from appliance.cli.records.reader import Row
from appliance.dialogue.bookings.openings import working_spans
from appliance.dialogue.loading.directories import read_menus
from appliance.language.en.slots.menus import Terms
from appliance.settings.load import load_settings


def stranded(bookings: list[Row], config: Path) -> set[str]:
    """Their IDs. Raises ApplianceError for faulty settings."""
    settings, found = load_settings(config), set()
    for form in (form for form in settings.forms if form.does == "book"):
        menu = read_menus(form).get(form.booking.resource or "")
        for row in (row for row in bookings if row["diary"] == form.diary):
            who = row["resource"]
            starts, ends = (datetime.fromisoformat(row[key]) for key in ("starts", "ends"))
            terms = menu.terms.get(who, Terms()) if menu else Terms()
            days = starts.date(), starts.date() - timedelta(1)  # hours may run past midnight
            spans = (span for day in days for span in working_spans(settings.hours, terms, day))
            has_left = menu and who and who not in menu.values
            if has_left or not any(opens <= starts and ends <= closes for opens, closes in spans):
                found.add(row["id"])
    return found
