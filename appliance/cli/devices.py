"""`appliance devices`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from appliance.cli.options import settings_option
from appliance.core.errors import ApplianceError
from appliance.core.terminal import hanging, json_line, table
from appliance.service.control.client import ask

if TYPE_CHECKING:
    from appliance.audio.io.inventory import Inventory
    from appliance.settings import Settings

_HEADINGS = ("DEVICE", "IN", "OUT", "PROFILE", "CHOSEN")


@click.command("devices")
@settings_option
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON.")
def command(settings: "Settings", as_json: bool) -> None:
    """List the sound cards, and the profile that each would get.

    It marks those that the settings choose. The service goes on listening meanwhile.

    \b
    Examples:
      appliance devices
      appliance devices --json | jq .chosen
    """
    from appliance.audio.io.drivers import open_driver
    from appliance.audio.io.inventory import take_inventory

    found = _as_data(take_inventory(open_driver(settings.audio.driver), settings.audio))
    for line in [json_line(found)] if as_json else _described(found):
        click.echo(line)


def _as_data(inventory: "Inventory") -> dict[str, Any]:
    chosen = None
    if inventory.choice:
        mic, speaker, profile, pickup = inventory.choice
        chosen = {
            "input": mic.device.name,
            "output": speaker.device.name,
            "input_rate": mic.rate,
            "output_rate": speaker.rate,
            "profile": profile.name,
            "title": profile.title,
            "pickup": str(pickup),
            "channels": pickup.channels,
            "positions_mm": pickup.positions,
            "cancelled_on_board": pickup.cancelled,
            "button": profile.button,
            "pixels": profile.pixels,
        }
    return {
        "devices": [entry._asdict() for entry in inventory.entries],
        "chosen": chosen,
        "service": _of_the_service(),
        "problem": inventory.problem,
        "advice": inventory.advice,
    }


def _of_the_service() -> dict[str, str] | None:
    """It may have started with other settings, or before a card was plugged in."""
    try:
        opened = ask("status", timeout=1)["devices"]
    except ApplianceError:
        return None
    return (
        {key: opened[key] for key in ("input", "output", "profile", "pickup")} if opened else None
    )


def _described(found: dict[str, Any]) -> Iterator[str]:
    rows = [
        (d["name"], d["inputs"], d["outputs"], d["profile"] or "", ", ".join(d["chosen"]))
        for d in found["devices"]
    ]
    yield from table(rows, _HEADINGS, right=(1, 2)) if rows else ["There is no sound device."]
    yield ""
    for label, text in _remarks(found):
        yield hanging(f"{label:10}", text)


def _remarks(found: dict[str, Any]) -> Iterator[tuple[str, str]]:
    if chosen := found["chosen"]:
        yield "Listens", f"to {chosen['pickup']}, at {chosen['input_rate']} Hz: {chosen['title']}"
        pins = [f"a button on GPIO{chosen['button']}"] if chosen["button"] is not None else []
        pins += [f"{chosen['pixels']} APA102 pixels on SPI"] if chosen["pixels"] else []
        if pins:
            yield "Pins", ", ".join(pins)
    for device in found["devices"]:
        if device["held_by"]:
            yield "In use", f"{device['name']}, by process {', '.join(map(str, device['held_by']))}"
    if service := found["service"]:
        yield "Service", "records from {input} ({pickup}) and plays on {output}".format(**service)
    if found["problem"]:
        yield "Problem", found["problem"]
    for advice in found["advice"]:
        yield "Advice", advice
