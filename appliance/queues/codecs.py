"""How messages become bytes. A ring joins only the appliance's own processes."""

import pickle
from typing import Generic, Protocol, TypeVar

T = TypeVar("T")


class Codec(Protocol[T]):
    def encode(self, message: T) -> bytes: ...

    def decode(self, data: bytes) -> T: ...


class Pickled(Generic[T]):
    def encode(self, message: T) -> bytes:
        return pickle.dumps(message, pickle.HIGHEST_PROTOCOL)

    def decode(self, data: bytes) -> T:
        message: T = pickle.loads(data)
        return message
