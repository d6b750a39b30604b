"""The staff's sold-out switches. They are kept in the data folder, and laid over the menu.

The operator's own tables are never written, so no formula, format or open spreadsheet is harmed.
A switch goes by the product's name alone, so it lasts when the tables are moved or restored.
"""

import contextlib
import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from appliance.core.errors import ApplianceError
from appliance.core.files import write_private
from appliance.core.paths import data_folder
from appliance.dialogue.loading.menus import MenuTables, read_menu_tables
from appliance.dialogue.orders.menu import Product
from appliance.settings.menu import MenuSettings

P = TypeVar("P", bound=Product)

# By name: true for sold out. What is switched back on against a tick in the tables has the time at
# which they were saved instead, so that the operator's next tick is not overruled.
Switches = dict[str, bool | int]


def switches_file() -> Path | None:
    try:
        return data_folder() / "sold-out.json"
    except ApplianceError:  # somebody tries a file of their own beside an installed service
        return None


def read_switched_menu(settings: MenuSettings) -> MenuTables:
    tables, saved = read_menu_tables(settings), _saved_at(settings)
    switched = {name: to is True for name, to in _stored().items() if to is True or to == saved}

    def as_switched(product: P) -> P:
        return replace(product, sold_out=switched.get(product.name, product.sold_out))

    items, options = list(map(as_switched, tables.items)), list(map(as_switched, tables.options))
    if out := [p.name for p in (*items, *options) if switched.get(p.name)]:
        names = ", ".join(dict.fromkeys(out))
        tables.warnings.append(f"switched to sold out: {names}: see `appliance stock`")
    return replace(tables, items=items, options=options)


def switch(settings: MenuSettings, wanted: Mapping[str, bool]) -> list[str]:
    """By name, whether it is to be sold out. Gives the names as the menu has them."""
    tables, stored, names = read_menu_tables(settings), _stored(), []
    products: list[Product] = [*tables.items, *tables.options]
    for typed, sold_out in wanted.items():
        if not (named := [p for p in products if p.name.casefold() == typed.casefold()]):
            raise ApplianceError(f"the menu has no {typed!r}: `appliance stock` lists what it has")
        for product in named:
            stored.pop(product.name, None)
        for product in named:
            if sold_out or product.sold_out:
                stored[product.name] = sold_out or _saved_at(settings)
        names.append(named[0].name)
    write_private(switches_file() or data_folder(), json.dumps(stored).encode() + b"\n")
    return names


def stock_by_name(*products: Product) -> dict[str, dict[str, object]]:
    return {p.name: {"name": p.name, "kind": p.kind, "sold_out": p.sold_out} for p in products}


def _saved_at(settings: MenuSettings) -> int:
    files = filter(None, (settings.items_file, settings.options_file))
    with contextlib.suppress(OSError):
        return max(file.stat().st_mtime_ns for file in files)
    return 0


def _stored() -> Switches:
    with contextlib.suppress(OSError, ValueError, TypeError, AttributeError):
        if path := switches_file():
            return dict(json.loads(path.read_bytes()).items())
    return {}
