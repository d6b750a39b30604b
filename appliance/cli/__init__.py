"""The `appliance` command. Each subcommand is `command` in the module of its name."""

import atexit
import gc
import importlib
import pkgutil
import signal

import click

from appliance.core.errors import ApplianceError
from appliance.core.permissions import share_with_service
from appliance.core.terminal import printable

# The collector's last sweep would take an eighth of a `config` command's time.
atexit.register(gc.freeze)


class _LazyGroup(click.Group):
    """Imports only the subcommand that runs: the engines take seconds to load on a Pi."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        names = (module.name for module in pkgutil.iter_modules(__path__))
        return sorted(name for name in names if name != "options")

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when the reader of a pipe has left
        except (ApplianceError, OSError) as error:
            raise click.ClickException(printable(str(error))) from None
        except KeyboardInterrupt:
            ctx.exit(128 + signal.SIGINT)
        finally:
            share_with_service()


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="voice-appliance")
def main() -> None:
    """A voice agent for Raspberry Pi-class boards that survives interruption.

    \b
    Examples:
      appliance demo                  hear it, with no sound card
      appliance init cafe cafe.toml   write an agent
      appliance status                is it running, and well?
      appliance logs --help           each command has examples
    """
