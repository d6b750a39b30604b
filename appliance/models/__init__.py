"""Models."""

from pathlib import Path

from appliance.errors import ApplianceError
from appliance.paths import models_folder


def locate(name: str) -> Path:
    folder = models_folder() / name
    if not folder.exists():
        raise ApplianceError(f"the model {name} is missing: run `appliance models fetch {name}`")
    if name in ("moonshine-tiny", "minilm") or Path(name).is_absolute():
        return folder
    return next(f for f in folder.iterdir() if f.suffix in (".onnx", ".gguf"))
