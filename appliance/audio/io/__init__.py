"""Sound devices and PortAudio streams, at whatever rate and format they have."""
