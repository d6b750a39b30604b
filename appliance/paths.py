"""Where the appliance keeps things."""

import os
from pathlib import Path


def _shared_folder() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "voice-appliance"


def data_folder() -> Path:
    """The one writable folder: records and caches."""
    return Path(os.environ.get("APPLIANCE_DATA") or _shared_folder())


def models_folder() -> Path:
    return Path(os.environ.get("APPLIANCE_MODELS") or _shared_folder() / "models")
