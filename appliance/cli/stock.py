"""`appliance stock`: what is sold out, as the switches of the staff's page have it."""

from pathlib import Path

import click

from appliance.cli.options import config_path_option
from appliance.core.errors import ApplianceError
from appliance.core.terminal import json_line, table
from appliance.service.control.client import config_in_use


@click.command()
@click.option("--out", metavar="NAME", multiple=True, help="Switch an item or option to sold out.")
@click.option("--in", "back", metavar="NAME", multiple=True, help="Switch it back.")
@config_path_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(
    out: tuple[str, ...], back: tuple[str, ...], config: Path | None, as_json: bool
) -> None:
    """List the menu with what is sold out, or switch something.

    The menu's own files are not changed. A running appliance follows within two seconds.

    \b
    Examples:
      appliance stock
      appliance stock --out soup --out "oat milk"
      appliance stock --in soup
    """
    from appliance.dialogue.loading.switches import read_switched_menu, stock_by_name, switch
    from appliance.settings.load import load_settings

    if (menu := load_settings(config or config_in_use()).menu) is None:
        raise ApplianceError("the settings have no [menu]: name others with --config FILE")
    wanted = {name: name in out for name in (*out, *back)}
    named = switch(menu, wanted) if wanted else []
    tables = read_switched_menu(menu)
    rows = stock_by_name(*tables.items, *tables.options)
    if as_json:
        click.echo(json_line(list(rows.values())))
        return
    cells = [
        (name, str(rows[name]["kind"]), "sold out" if rows[name]["sold_out"] else "in stock")
        for name in named or rows
    ]
    click.echo("\n".join(table(cells)))
