"""Keeps one child running."""

import math
import time
from collections.abc import Callable
from typing import Generic, TypeVar

from appliance.core.errors import ApplianceError
from appliance.service.child import Child, Death
from appliance.service.links import Link
from appliance.settings import Settings

L = TypeVar("L", bound=Link)

_BACK_OFF_SECONDS = (0.0, 0.5, 1.0, 2.0, 4.0)
_STABLE_SECONDS = 30.0  # of work, after which the back-off starts afresh
_ATTEMPTS_AT_START = 3


class Supervisor(Generic[L]):
    """Starts a child process, and restarts it when it dies.

    A child that has never worked ends the appliance, unless it only lacks its device. One that has
    worked is restarted for ever. `link` is always usable: what is sent while the child is down
    waits for its successor.
    """

    def __init__(
        self, new_link: Callable[[], L], settings: Settings, on_death: Callable[[Death], object]
    ) -> None:
        self.settings, self.on_death = settings, on_death  # the settings are the next child's
        self._new_link = new_link
        self.link = new_link()
        self.child: Child | None = None
        self.working = self.has_worked = False
        # Counted in checks and not by the clock, so that a suspend or a Ctrl-Z is no silence.
        self.silent_checks = 0
        self._working_since = self._start_at = 0.0
        self._failures = 0

    def mark_working(self) -> None:
        self.working = self.has_worked = True
        self._working_since = time.monotonic()

    def check(self) -> None:
        self.link.flush()
        if self.child is None:
            if time.monotonic() >= self._start_at:
                self._start()
        elif death := self.child.death():
            self.replace(death)
        else:
            self.silent_checks += 1

    def replace(self, death: Death) -> None:
        now = time.monotonic()
        if self.working and now - self._working_since > _STABLE_SECONDS:
            self._failures = 0
        self.stop()
        self._start_at = now + _BACK_OFF_SECONDS[min(self._failures, len(_BACK_OFF_SECONDS) - 1)]
        self._failures += 1
        hopeless = not (self.has_worked or death.absent)
        if hopeless and death.curable:
            raise ApplianceError(death.cause)
        self.on_death(death)
        if hopeless and self._failures >= _ATTEMPTS_AT_START:
            raise ApplianceError(
                f"the {self.link.name} process cannot start ({death.cause}): "
                "run `appliance config check`, and `appliance run --verbose` for its output"
            )

    def stop(self) -> None:
        """Until `resume`."""
        self.close()
        self.link, self._start_at = self._new_link(), math.inf

    def resume(self) -> None:
        self._start_at, self._failures = 0.0, 0

    def close(self) -> None:
        if self.child is not None:
            self.child.kill()
        self.child, self.working, self.silent_checks = None, False, 0
        self.link.close()

    def _start(self) -> None:
        link = self.link
        try:
            self.child = Child(link.module, link.arguments(self.settings), link.descriptors)
        except ApplianceError as error:
            self.replace(Death(str(error), curable=True))
        except OSError as error:  # out of memory, most likely, which may pass
            self.replace(Death(error.strerror or "cannot be started"))
