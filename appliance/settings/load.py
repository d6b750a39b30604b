"""Reads the settings file."""

import tomllib
from pathlib import Path

from pydantic import ValidationError

from appliance.errors import ApplianceError
from appliance.settings import Settings


def load_settings(path: Path | None) -> Settings:
    if path is None:
        return Settings()
    try:
        document = tomllib.loads(path.read_text("utf-8-sig"))
        return Settings.model_validate(document, context={"folder": path.absolute().parent})
    except (OSError, tomllib.TOMLDecodeError, ValidationError) as error:
        raise ApplianceError(f"{path}: {error}") from None
