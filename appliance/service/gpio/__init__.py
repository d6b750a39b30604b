"""The button, the mute and the light."""

from appliance.service.gpio.controls import Controls

__all__ = ["Controls"]
