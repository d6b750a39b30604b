"""Rooms to train in: geometric, statistical and measured, from dry to a hall of 2 s."""

from collections.abc import Sequence

import numpy as np
import pyroomacoustics as pra

from appliance.core.sound import RATE, Samples, amplitude, decibels
from appliance.simulate.room import (
    DIRECT_SAMPLES,
    Response,
    RoomPaths,
    convolve,
    impulse_response,
    measured_paths,
    with_direct,
)

Random = np.random.Generator

_ORDER = 7  # image sources give the early reflections, and noise the tail
_SOUND_METRES_A_SECOND = 343


def direct_db(response: Response) -> float:
    """The direct-to-reverberant ratio."""
    direct, rest = np.split(np.square(response), [DIRECT_SAMPLES])
    return decibels(direct.sum() / rest.sum())


def random_paths(rng: Random, measured: Sequence[Samples]) -> RoomPaths:
    kind = rng.choice(3, p=[0.45, 0.4, 0.15])
    if kind == 0:
        return _geometric(rng)
    return _statistical(rng) if kind == 1 else _measured(rng, measured[rng.integers(len(measured))])


def _statistical(rng: Random) -> RoomPaths:
    rt60 = np.exp(rng.uniform(np.log(0.15), np.log(1.6)))
    near = 6 - 3 * np.log2(rt60 / 0.4) + rng.normal(0, 2.5)
    directs = near, near - rng.uniform(7, 13), near + rng.uniform(7, 18)
    lifelike = rng.random() < 0.5
    return RoomPaths(*(impulse_response(rng, rt60, db, lifelike)[:RATE] for db in directs))


def _measured(rng: Random, recording: Samples) -> RoomPaths:
    """Stretched in time, as if the room were larger or smaller, and from another distance."""
    times = np.arange(0, len(recording) - 1, np.exp(rng.uniform(-0.3, 0.3)))
    near = measured_paths(np.interp(times, range(len(recording)), recording)).near
    near = with_direct(
        near, rng.uniform(-2, 4) + (rng.uniform(0, 10) if direct_db(near) < 0 else 0)
    )
    changes = 0, -rng.uniform(7, 13), rng.uniform(9, 20)
    return RoomPaths(*(with_direct(near, db) for db in changes))


def _geometric(rng: Random) -> RoomPaths:
    """A user at 0.3 to 2 m, a bystander over twice as far, and a loudspeaker on the device."""
    rt60 = np.exp(rng.uniform(np.log(0.18), np.log(2.0)))
    size = np.array([7, 5, 3]) * (rt60 / 0.5) ** 0.4 * np.exp(rng.normal(0, [0.25, 0.25, 0.1]))
    size = np.maximum(size, [4, 2.5, 2.4])
    mic = size * [*rng.uniform(0.1, 0.9, 2), 0] + [0, 0, rng.uniform(0.8, 1.4)]
    near = min(np.exp(rng.uniform(np.log(0.3), np.log(2.2))), 2.0)
    far = max(near * rng.uniform(2.2, 4), rng.uniform(1.5, 3))
    # A bystander does not face the device, and so sends it less direct sound.
    sources = (near, rng.uniform(1, 4)), (far, rng.uniform(-3, 2)), (rng.uniform(0.05, 0.3), 0)
    return RoomPaths(*(_in_box(rng, size, rt60, mic, *source) for source in sources))


def _in_box(
    rng: Random, size: np.ndarray, rt60: float, mic: np.ndarray, metres: float, facing_db: float
) -> Response:
    volume, surface = size.prod(), 2 * (size * np.roll(size, 1)).sum()
    absorption = 1 - np.exp(-0.161 * volume / (surface * rt60))  # Eyring
    room = pra.ShoeBox(
        size, RATE, materials=pra.Material(absorption), max_order=_ORDER, use_rand_ism=True
    )
    ways = rng.normal(0, [1, 1, 0.3], (30, 3))
    spots = mic + metres * ways / np.linalg.norm(ways, axis=1)[:, None]
    inside = spots.clip(0.1, size - 0.1)
    spot = inside[np.linalg.norm(spots - inside, axis=1).argmin()]
    room.add_source(spot).add_microphone(mic).compute_rir()
    flight = round(np.linalg.norm(spot - mic) / _SOUND_METRES_A_SECOND * RATE)
    early = room.rir[0][0][flight + pra.constants.get("frac_delay_length") // 2 - 8 :]
    return _duller_from_the_walls(rng, with_direct(_with_tail(rng, early, rt60), facing_db))


def _with_tail(rng: Random, early: Response, rt60: float) -> Response:
    """Noise takes over from the image sources while these are still dense, at their level."""
    joint = round(RATE * (0.025 + 0.025 * min(rt60, 1)))
    tail = impulse_response(rng, rt60, 0, lifelike=True)[:RATE]
    before = slice(joint // 2, joint)
    tail *= np.linalg.norm(early[before]) / np.linalg.norm(tail[before])
    return np.concatenate([early[:joint], tail[joint:]])


def _duller_from_the_walls(rng: Random, response: Response) -> Response:
    """A mouth beams its treble forward and spreads its bass, so reverberation is mostly bass."""
    hertz = np.fft.rfftfreq(64, 1 / RATE)
    tilt = np.interp(hertz, [250, 1500, 6000], [rng.uniform(0, 5), 0, -rng.uniform(0, 9)])
    taps = np.roll(np.fft.irfft([amplitude(db) for db in tilt]), 32) * np.hanning(64)
    changed = response.copy()
    changed[DIRECT_SAMPLES:] = convolve(response[DIRECT_SAMPLES:], taps)[32:-31]
    return changed / np.linalg.norm(changed)
