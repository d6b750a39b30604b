import multiprocessing
import os
import random
import signal
from collections import deque
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from appliance.core.ring import Outbox, Pickled, Ring, RingReader, RingWriter

HEADER = 4


class Raw:
    encode = decode = staticmethod(bytes)


@pytest.fixture
def ring():
    ring = Ring.create(Raw(), 1009)
    yield ring
    ring.close()


@pytest.fixture
def spawn():
    children = []

    def start(work):
        children.append(multiprocessing.get_context("fork").Process(target=work))
        children[-1].start()
        return children[-1]

    yield start
    for child in children:
        child.kill()
        child.join()


def messages(seed, count):
    rng = random.Random(seed)
    return (rng.randbytes(rng.choice((0, 3, 50, rng.randrange(1006)))) for _ in range(count))


def take(reader):
    while (message := reader.poll()) is None:
        reader.wait()
    return message


@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(44, 100), st.lists(st.none() | st.binary(max_size=40), max_size=80))
def test_it_behaves_as_a_bounded_queue(size, steps):
    ring = Ring.create(Raw(), size)
    writer, reader, model = RingWriter(ring), RingReader(ring), deque()
    for message in steps:
        if message is None:
            assert reader.poll() == (model.popleft() if model else None)
            continue
        fits = sum(HEADER + len(held) for held in (*model, message)) <= size
        assert writer.offer(message) == fits
        if fits:
            model.append(message)
    assert list(reader.drain()) == list(model)
    ring.close()


@pytest.mark.parametrize("seed", range(3))
def test_another_process_loses_and_reorders_nothing(ring, spawn, seed):
    def write():
        writer = RingWriter(ring)
        for message in messages(seed, 1000):
            writer.put(message)

    spawn(write)
    reader = RingReader(ring)
    for message in messages(seed, 1000):
        assert take(reader) == message
    assert reader.poll() is None


@pytest.mark.parametrize("seed", range(5))
def test_a_killed_writer_leaves_only_whole_messages(ring, spawn, seed):
    def write():
        writer = RingWriter(ring)
        for message in messages(seed, 10**9):
            writer.put(message)

    child, reader = spawn(write), RingReader(ring)
    got = [take(reader) for _ in range(20 + 37 * seed)]
    child.kill()
    child.join()
    got += reader.drain()
    assert got == list(messages(seed, len(got)))


def test_sigkill_leaves_no_shared_memory(spawn):
    def die_holding_a_ring():
        RingWriter(Ring.create(Pickled(), 4096)).put("held")
        os.kill(os.getpid(), signal.SIGKILL)

    before = set(Path("/dev/shm").iterdir())
    child = spawn(die_holding_a_ring)
    child.join()
    assert child.exitcode == -signal.SIGKILL
    left = set(Path("/dev/shm").iterdir()) - before
    assert not [path for path in left if not path.name.startswith("pulse")]


def test_an_outbox_keeps_what_finds_no_room(ring):
    outbox, reader, got = Outbox(ring), RingReader(ring), []
    for message in messages(0, 100):
        outbox.send(message)
    for _ in range(100):
        got += reader.drain()
        outbox.flush()
    assert got == list(messages(0, 100))


def test_only_the_latest_order_waits(ring):
    outbox, reader = Outbox(ring, latest_only=True), RingReader(ring)
    for letter in (b"a", b"b", b"c"):
        outbox.send(letter * 600)
    assert list(reader.drain()) == [b"a" * 600]
    outbox.flush()
    assert list(reader.drain()) == [b"c" * 600]


def test_a_message_larger_than_the_ring_is_refused_and_not_waited_on(ring):
    with pytest.raises(ValueError, match="never fit"):
        RingWriter(ring).put(bytes(ring.size))
