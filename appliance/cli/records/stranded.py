"""Finds the bookings that a later change of hours, or an absence, has left with nobody there."""

from datetime import datetime, timedelta
from pathlib import Path

from appliance.cli.records.reader import Row
from appliance.dialogue.bookings.openings import working_spans
from appliance.dialogue.loading.directories import read_menus
from appliance.language.en.slots.limits import in_range
from appliance.language.en.slots.menus import Terms
from appliance.settings.load import load_settings


def stranded(bookings: list[Row], config: Path) -> set[str]:
    """Their IDs. Raises ApplianceError for faulty settings."""
    settings = load_settings(config)
    makers = {form.diary: form for form in settings.forms if form.does == "book"}
    menus = {name: read_menus(f).get(f.booking.resource or "") for name, f in makers.items()}

    def can_be_kept(row: Row) -> bool:
        form, menu, who = makers.get(row["diary"]), menus.get(row["diary"]), row["resource"]
        if not (form and form.time) or (menu and who and who not in menu.values):
            return False
        starts, ends = (datetime.fromisoformat(row[key]) for key in ("starts", "ends"))
        terms = menu.terms.get(who, Terms()) if menu else Terms()
        days = starts.date(), starts.date() - timedelta(1)  # hours may run past midnight
        spans = (span for day in days for span in working_spans(settings.hours, terms, day))
        is_open = any(opens <= starts and ends <= closes for opens, closes in spans)
        return is_open and in_range(form.time, f"{starts:%H:%M}", starts.date())

    return {row["id"] for row in bookings if not can_be_kept(row)}
