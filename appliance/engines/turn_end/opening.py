"""Loads the end-of-turn model."""

from appliance.engines.turn_end import TurnEndModel
from appliance.engines.turn_end.smart_turn import SmartTurn
from appliance.models import locate


def open_turn_end_model() -> TurnEndModel:
    return SmartTurn(locate("smart-turn"))
