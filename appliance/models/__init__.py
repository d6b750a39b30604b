"""The models: which are needed, where they are, and how they get there."""

from appliance.models.fetch import ensure
from appliance.models.needs import needed
from appliance.models.store import locate

__all__ = ["ensure", "locate", "needed"]
