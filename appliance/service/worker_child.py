"""Main's side of the worker process."""

from collections.abc import Callable

from appliance.service.child import Death
from appliance.service.links import WorkerLink
from appliance.service.supervisor import Supervisor
from appliance.session.jobs import Engine, JobRequest
from appliance.settings import Settings

# In ticks of 0.1 s.
_PULSE_LIMIT, _LOADING_LIMIT = 30, 1800


class WorkerChild:
    """Keeps a worker running, and replaces one that has stopped without dying."""

    def __init__(
        self,
        settings: Settings,
        on_warm: Callable[[], object] = lambda: None,
        on_death: Callable[[Death], object] = lambda _: None,
    ) -> None:
        self._supervisor = Supervisor(WorkerLink, settings, on_death)
        self._on_warm = on_warm

    @property
    def link(self) -> WorkerLink:
        return self._supervisor.link

    @property
    def settings(self) -> Settings:
        return self._supervisor.settings

    @property
    def warm(self) -> bool:
        return self._supervisor.working

    def submit(self, engine: Engine, request: JobRequest) -> None:
        self.link.requests[engine].send(request)

    def tick(self) -> None:
        supervisor = self._supervisor
        supervisor.check()
        if list(self.link.pulses.drain()):
            supervisor.silent_checks = 0
            if not self.warm:
                supervisor.mark_working()
                self._on_warm()
        if supervisor.silent_checks > (_PULSE_LIMIT if self.warm else _LOADING_LIMIT):
            supervisor.replace(Death("it hangs"))

    def take_over(self, standby: "WorkerChild") -> None:
        """Go on with another's worker."""
        standby._supervisor.on_death = self._supervisor.on_death
        self.close()
        self._supervisor = standby._supervisor
        if self.warm:
            self._on_warm()

    def close(self) -> None:
        self._supervisor.close()
