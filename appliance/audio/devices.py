"""Chooses the microphone and the loudspeaker, and the format in which each is opened."""

from appliance.audio.drivers import Device, Driver, Port, native_noise_hidden, open_driver
from appliance.errors import ApplianceError
from appliance.settings.audio import AudioSettings
from appliance.sound import RATE

# Best first. Each has a whole number of samples in a block.
RATES = (RATE, 48_000, 44_100, 32_000, 96_000, 24_000, 88_200, 192_000, 8_000)
_SOUND_SERVERS = {"pulse", "pipewire"}


def check_devices(settings: AudioSettings) -> None:
    """Raise ApplianceError if `run` would not find these devices."""
    choose_ports(open_driver(settings.driver), settings)


def has_sound_card() -> bool:
    """Whether there is anything to record from and anything to play on."""
    devices = open_driver("sounddevice").devices()
    return any(device.inputs for device in devices) and any(device.outputs for device in devices)


def choose_ports(driver: Driver, settings: AudioSettings) -> tuple[Port, Port]:
    """The microphone and the loudspeaker, at one rate if they share one."""
    with native_noise_hidden():
        mics = _ports(driver, _find(driver, settings.input, recording=True), recording=True)
        speakers = _ports(driver, _find(driver, settings.output, recording=False), recording=False)
    shared = ((mic, speaker) for mic in mics for speaker in speakers if mic.rate == speaker.rate)
    return next(shared, (mics[0], speakers[0]))


def _find(driver: Driver, wanted: str, recording: bool) -> Device:
    role, key = ("microphone", "input") if recording else ("loudspeaker", "output")
    present = [d for d in driver.devices() if (d.inputs if recording else d.outputs)]
    if wanted:
        found = [d for d in present if wanted.casefold() == d.name.casefold()]
        found = found or [d for d in present if wanted.casefold() in d.name.casefold()]
    else:
        found = [d for d in present if d.number == driver.default(recording)]
    if len(found) == 1:
        return found[0]
    if found:
        raise ApplianceError(
            f'"{wanted}" fits more than one {role}: set [audio] {key} to one of {_names(found)}'
        )
    # PortAudio leaves a busy card out of its list, so the two causes look alike.
    missing = f'the {role} "{wanted}" is missing or busy' if wanted else f"no {role} was found"
    others = f", or set [audio] {key} to one of {_names(present)}" if present else ""
    raise ApplianceError(f"{missing}: plug it in or stop the program that holds it{others}")


def _names(devices: list[Device]) -> str:
    return ", ".join(f'"{device.name}"' for device in devices)


def _ports(driver: Driver, device: Device, recording: bool) -> list[Port]:
    """The formats that the device takes, best first."""
    most = device.inputs if recording else device.outputs
    is_card = "(hw:" in device.name
    counts = (min(most, 2), most) if is_card else (1, min(most, 2), most)

    def at(rate: int) -> Port | None:
        ports = (Port(device, rate, channels) for channels in dict.fromkeys(counts))
        return next((port for port in ports if driver.accepts(port, recording)), None)

    # ALSA's plug layer takes any rate, but may convert it by linear interpolation, which aliases.
    converts_badly = not is_card and not is_sound_server(driver, device)
    if converts_badly and device.rate in RATES and (native := at(device.rate)):
        return [native]
    ports = [port for rate in RATES if (port := at(rate))]
    if not ports:
        raise ApplianceError(
            f'"{device.name}" is busy or takes no usual sample rate: '
            "stop the program that holds it, or name another device under [audio]"
        )
    return ports


def is_sound_server(driver: Driver, device: Device) -> bool:
    """A server is listed only while it runs, and then it is also ALSA's default."""
    listed = _SOUND_SERVERS & {other.name for other in driver.devices()}
    return device.name in listed or (device.name == "default" and bool(listed))
