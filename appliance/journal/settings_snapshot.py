"""The settings as the journal stores them, so that figures can be told apart by them."""

import json
import zlib
from typing import Any

from appliance.settings import Settings

_WHOLE_TABLES = ("interruption", "turns", "listening", "audio", "recognition", "voice", "journal")


def in_force(settings: Settings) -> dict[str, Any]:
    """By dotted key. Of what is long or may hold a token, it keeps only a checksum."""
    values: dict[str, Any] = {}
    for name, table in settings.model_dump(mode="json", by_alias=True).items():
        if name in _WHOLE_TABLES:
            values |= {f"{name}.{key}": value for key, value in table.items()}
        elif name in ("agent", "llm"):
            values |= {f"{name}.{key}": _plain_or_checksum(value) for key, value in table.items()}
        else:
            values[name] = _checksum(table)
    return values


def _plain_or_checksum(value: object) -> object:
    return value if value is None or isinstance(value, int | float) else _checksum(value)


def _checksum(value: object) -> dict[str, int]:
    return {"crc": zlib.crc32(json.dumps(value, sort_keys=True).encode())}
