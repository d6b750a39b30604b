"""Finds what is valid in an agent's files and yet will not work well."""

import os
import shutil

from appliance.core.errors import ApplianceError
from appliance.dialogue.loading.directories import read_menu, read_menus
from appliance.dialogue.loading.documents.cache import load_documents
from appliance.dialogue.loading.library import Library
from appliance.dialogue.loading.switches import read_switched_menu
from appliance.dialogue.loading.tables import read_answers
from appliance.models import locate
from appliance.settings import Settings
from appliance.settings.forms import columns_among
from appliance.settings.template import places

MOST_PAIRS = 20


def warnings(settings: Settings) -> list[str]:
    """Raises ApplianceError for a faulty table or document."""
    found = [*_empty_files(settings), *_missing_parts(settings), *_missing_columns(settings)]
    if settings.menu:
        found += read_switched_menu(settings.menu).warnings
    for document in load_documents(settings.agent.documents):
        found += document.warnings
    if not settings.matches_meaning:
        return found
    try:
        locate("minilm")
    except ApplianceError:
        return [*found, "the answers were not compared, because minilm is not fetched yet"]
    # The documents have been read, and to index them would take minutes on a small board.
    agent = settings.agent.model_copy(update={"documents": ()})
    library = Library(settings.model_copy(update={"agent": agent}), warn=found.append)
    topics = library.knowledge().topics
    twins = topics.twins() if topics else []
    found += [
        f'"{first.ask[0]}" and "{second.ask[0]}" cannot be told apart: reword or merge them'
        for first, second in twins[:MOST_PAIRS]
    ]
    if len(twins) > MOST_PAIRS:
        found.append(f"{len(twins) - MOST_PAIRS} more pairs cannot be told apart")
    return found


def _empty_files(settings: Settings) -> list[str]:
    slots = [slot for form in settings.every_form for slot in form.slots if slot.choices_file]
    empty = [slot.choices_file for slot in slots if not read_menu(slot).values]
    if settings.agent.answers_file and not read_answers(settings.agent.answers_file):
        empty.append(settings.agent.answers_file)
    return [f"{path} has no rows under its headings" for path in empty]


def _missing_parts(settings: Settings) -> list[str]:
    found = []
    for name, action in settings.actions.items():
        if action.command and not shutil.which(action.command[0]):
            found.append(f"[action.{name}]: {action.command[0]} is missing or not executable")
        if action.token_file and not os.access(action.token_file, os.R_OK):
            found.append(f"[action.{name}]: {action.token_file} cannot be read")
    return found


def _missing_columns(settings: Settings) -> list[str]:
    found = []
    for form in settings.forms:
        action, menus = settings.actions.get(form.action or ""), read_menus(form)
        used = [*places(form.done or ""), *(action.body_places if action else ())]
        for slot in form.slots:
            for name in columns_among(set(used) - {s.name for s in form.slots}, [slot]):
                column, rows = name.removeprefix(f"{slot.name}_"), menus[slot.name].details
                if lacking := [choice for choice, cells in rows.items() if not cells.get(column)]:
                    why = "has no such cell, or shares its name with a row that differs"
                    found.append(f"{{{name}}}: in {slot.choices_file}, {lacking[0]} {why}")
    return found
