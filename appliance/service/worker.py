"""The worker process: a thread for each lane."""

import ctypes
import gc
import os
import sys
import threading

from appliance.queues.ring import Reader, Ring, Writer
from appliance.runtime.jobs import LaneName, Order, Result
from appliance.runtime.lanes import Lane, open_engines
from appliance.service.launch import run_or_die
from appliance.service.rings import WorkerRings
from appliance.settings import Settings

# Hearing "stop" matters most, then keeping the loudspeaker fed. The model is ahead of the voice.
_NICENESS = {LaneName.LISTENER: 0, LaneName.TURN: 0, LaneName.VOICE: 4, LaneName.MODEL: 8}
# A lane takes the GIL back after every call into a model, and by default waits 5 ms for it.
_SWITCH_SECONDS = 0.0005


def serve(settings: Settings, rings: WorkerRings) -> None:
    engines = open_engines(settings)
    _give_back_memory()
    sys.setswitchinterval(_SWITCH_SECONDS)
    for name, engine in engines.items():
        arguments = (_run_lane, Lane(name, engine), rings.orders[name], rings.results[name])
        threading.Thread(target=run_or_die, args=arguments, name=name.value).start()
    Writer(rings.warm).put(True)
    threading.Event().wait()


def _run_lane(lane: Lane, order_ring: Ring[Order], result_ring: Ring[Result]) -> None:
    os.nice(_NICENESS[lane.name])  # on Linux, of this thread and those that it starts
    orders, results = Reader(order_ring), Writer(result_ring)
    while True:
        if lane.job is None:
            orders.wait()
        for order in orders.drain():
            lane.accept(order)
        if (result := lane.step()) is not None:
            results.put(result)


def _give_back_memory() -> None:
    """Loading leaves much freed memory behind, and many objects that no collection need visit."""
    gc.collect()
    gc.freeze()
    ctypes.CDLL(None).malloc_trim(0)
