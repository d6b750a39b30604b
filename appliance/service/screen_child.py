"""Main's side of the screen's web server. Nothing here waits for it, or fails because of it."""

import logging
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from appliance.core import events
from appliance.core.errors import ApplianceError
from appliance.dialogue.loading.switches import stock_by_name
from appliance.dialogue.view import options_shown
from appliance.service.child import Death
from appliance.service.control.client import Message
from appliance.service.control.server import ControlServer, Handler
from appliance.service.launch import summary
from appliance.service.links import Link
from appliance.service.supervisor import Supervisor
from appliance.session.display import Display
from appliance.session.session import Session
from appliance.session.touch_screen import TouchScreen
from appliance.settings import Settings

log = logging.getLogger(__name__)

BROWSER_PORT = 8080  # for `run --browser`, where the settings name none
_PULSE_LIMIT = 300  # ticks of 0.1 s


class ScreenLink(Link):
    """It has no rings: the server is a client of the control socket."""

    name = "screen"
    module = "appliance.web.server"

    def __init__(self, settings: SimpleNamespace) -> None:
        self._settings = settings
        self.wakers, self._each_ring, self._outboxes = [], [], []

    def arguments(self, settings: Settings) -> tuple[object, ...]:
        """Plain values, since pydantic would take a third of the server's memory."""
        return (self._settings,)


class ScreenChild:
    """Keeps the server running while [screen] has a port, and keeps it up to date."""

    def __init__(
        self,
        settings: Settings,
        config: Path | None,
        session: Session,
        emit: Callable[[events.Event], object],
        browser: bool = False,
    ) -> None:
        self.problem = ""
        self._config, self._emit, self._browser = config, emit, browser
        self._display = Display(session)
        self._touch_screen = TouchScreen(session, self._display)
        self._served: SimpleNamespace | None = None
        self._supervisor: Supervisor[ScreenLink] | None = None
        self._sent: Message = {}
        self._warming, self._failure = True, ""
        self._pages, self._announced = 0, False
        self.handlers: dict[str, Handler] = {
            "screen": self._whole_view,
            "screen pulse": self._pulse,
            "touch": lambda touch: {"taken": self._touch_screen.take(touch)},
            "options": self._options,
            "stock": self._stock,
        }
        self.reconfigure(settings)

    @property
    def address(self) -> str | None:
        return f"http://127.0.0.1:{self._served.port}/" if self._served else None

    def report(self) -> dict[str, Any] | None:
        if self._served is None:
            return None
        found = {"address": self.address, "host": self._served.host, "pages": self._pages}
        return found | {"listening": self._announced and not self.problem}

    def reconfigure(self, settings: Settings) -> None:
        port = settings.screen.port or (BROWSER_PORT if self._browser else None)
        wanted = SimpleNamespace(**dict(settings.screen) | {"port": port, "config": self._config})
        if (wanted if port else None) == self._served:
            return
        self.close()
        if port:
            self._served = wanted
            self._supervisor = Supervisor(lambda: ScreenLink(wanted), settings, self._died)
            self._supervisor.has_worked = True  # so that its failure never ends the appliance

    def observe(self, event: events.Event) -> None:
        if isinstance(event, events.ServiceChanged):
            self._warming = event.state in ("starting", "recovering")
        if self._served:
            self._display.observe(event)

    def tick(self) -> None:
        if supervisor := self._supervisor:
            self._touch_screen.advance()
            supervisor.check()
            if supervisor.silent_checks > _PULSE_LIMIT:
                supervisor.replace(Death("it hangs"))

    def show(self, control: ControlServer) -> None:
        """Send the server whatever has changed."""
        if control.has("screen") and (changes := self._changes()):
            control.send("screen", changes)

    def close(self) -> None:
        if self._supervisor:
            self._supervisor.close()
        self._served = self._supervisor = None
        self.problem, self._pages, self._announced = "", 0, False

    def _changes(self) -> Message:
        try:
            view = self._display.view() | {"browser": self._browser}
        except Exception as error:  # no picture is worth the conversation
            if summary(error) != self._failure:
                self._failure = summary(error)
                log.warning("the screen cannot be drawn: %s", self._failure)
            view = dict.fromkeys(self._sent) | {"state": "starting"}
        if self._warming and view.get("sound"):  # it could not yet hear or answer
            view["state"] = "starting"
        sent, self._sent = self._sent, view
        return {key: value for key, value in view.items() if (key, value) not in sent.items()}

    def _whole_view(self) -> Message:
        self._sent = {}
        changes = self._changes()
        self._sent = {}  # any other client gets it all once more, and so misses no change
        return changes

    def _options(self, item: str, chosen: list[str] | None = None, quantity: int = 1) -> Message:
        if (options := options_shown(self._display.step, item, chosen, quantity)) is None:
            raise ApplianceError("the menu has no such item")
        return options

    def _stock(self) -> Message:
        if (menu := self._display.step.knowledge.card) is None:
            raise ApplianceError("the settings have no [menu]")
        return {"products": list(stock_by_name(*menu.items.values(), *menu.options).values())}

    def _pulse(self, problem: str, pages: int) -> None:
        self.problem, self._pages = problem, pages
        if supervisor := self._supervisor:
            supervisor.silent_checks = 0
            if not supervisor.working:
                supervisor.mark_working()
        if not (problem or self._announced) and self.address:
            self._announced = True
            self._emit(events.ScreenOpened(self.address))

    def _died(self, death: Death) -> None:
        self.problem, self._pages = f"the screen's server is restarting: {death.cause}", 0
