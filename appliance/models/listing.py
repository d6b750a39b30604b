"""The catalogue, and the operator's own models, as `appliance models` lists them."""

from collections.abc import Sequence
from typing import NamedTuple

from appliance.core.errors import ApplianceError
from appliance.models.catalogue import catalogue
from appliance.models.integrity import condition
from appliance.models.store import locate


class ListedModel(NamedTuple):
    name: str
    role: str
    size: int | None  # of the download
    licence: str
    state: str
    in_use: bool


def entries(in_use: Sequence[str]) -> list[ListedModel]:
    known = [
        ListedModel(
            name, model.role, model.download_size, model.licence, condition(model), name in in_use
        )
        for name, model in catalogue().items()
    ]
    return known + [_own(name) for name in in_use if name not in catalogue()]


def _own(name: str) -> ListedModel:
    try:
        locate(name)
    except ApplianceError:
        return ListedModel(name, "your own", None, "unknown", "missing", True)
    return ListedModel(name, "your own", None, "unknown", "installed", True)
