"""What a real-time thread asks of the kernel. It runs without whatever is refused."""

import contextlib
import ctypes
import os
import resource
from collections.abc import Iterator

_PRIORITY = 40  # under the kernel's interrupt threads, which feed it
_LONGEST_SPIN_MICROSECONDS = 1_000_000
_MCL_CURRENT, _MCL_ONFAULT = 1, 4


def ask_for_real_time(thread: int = 0, above: int = 0) -> bool:
    """Threads that this one starts inherit what it is given."""
    allowed, _ = resource.getrlimit(resource.RLIMIT_RTPRIO)
    priority = min(_PRIORITY + above, allowed) if allowed > 0 else _PRIORITY + above
    try:
        os.sched_setscheduler(thread, os.SCHED_FIFO, os.sched_param(priority))
    except OSError:
        return False
    return True


@contextlib.contextmanager
def new_threads_below() -> Iterator[None]:
    """A callback thread that spins must not starve the threads that can end its spinning."""
    priority = os.sched_getparam(0).sched_priority
    os.sched_setparam(0, os.sched_param(priority - (priority > 1)))
    try:
        yield
    finally:
        os.sched_setparam(0, os.sched_param(priority))


def limit_spinning() -> None:
    """After an unplug PortAudio can loop for ever. Have the kernel kill it, not lose a core."""
    with contextlib.suppress(ValueError):  # a lower limit is already in force
        # The soft limit's SIGXCPU names the cause in the log, as the hard one's SIGKILL would not.
        limits = (_LONGEST_SPIN_MICROSECONDS, 2 * _LONGEST_SPIN_MICROSECONDS)
        resource.setrlimit(resource.RLIMIT_RTTIME, limits)


def lock_memory() -> bool:
    """Keep every page that is or comes into use, without reading in the unused ones."""
    return bool(ctypes.CDLL(None).mlockall(_MCL_CURRENT | _MCL_ONFAULT) == 0)
