"""A class for each thing that can happen. Observers `match` on the class, and read its fields."""

from appliance.core.events.base import *  # noqa: F403
from appliance.core.events.conversation import *  # noqa: F403
from appliance.core.events.service import *  # noqa: F403
