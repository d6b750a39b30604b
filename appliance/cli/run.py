"""`appliance run`."""

import signal
import sys

import click

from appliance.cli.options import settings_option
from appliance.settings import Settings


@click.command()
@settings_option
@click.option("-v", "--verbose", is_flag=True, help="Log every step, and what people say.")
def command(settings: Settings, verbose: bool) -> None:
    """Listen and answer, until Ctrl-C or SIGTERM.

    Logs to standard error, with the word "ready" once it listens. What people say is shown at a
    terminal, and kept out of any other log.
    """
    from appliance.models.needs import needed_extras, require_extra
    from appliance.service.log import Log
    from appliance.service.main import Service

    for extra in needed_extras(settings):
        require_extra(extra)
    service = Service(settings, Log(sys.stderr, verbose))
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: service.stop())
    service.run()
