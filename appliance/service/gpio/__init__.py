"""The button, the mute and the light."""
