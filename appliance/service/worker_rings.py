"""The rings between main and the worker. Main needs these, but none of the engines' code."""

from typing import NamedTuple

from appliance.core.ring import Ring
from appliance.session.jobs import Engine, JobRequest, JobResult


class WorkerRings(NamedTuple):
    requests: dict[Engine, Ring[JobRequest]]
    results: dict[Engine, Ring[JobResult]]
    pulses: Ring[bool]  # twice a second, from when the engines are warm
