"""What to change, given what `calibrate` measured. The most harmful comes first."""

from collections.abc import Iterator

from appliance.cli.calibrate.measure import Measured
from appliance.cli.doctor.capture import Recording
from appliance.cli.doctor.finding import Finding
from appliance.hardware import Profile

_LEAST_HEADROOM_DB = 3
_LEAST_REMOVED_DB = 15  # the worst real device that was tried gives 19
_NOISY_DB, _FAINT_DB = -45, -50
_DEAF_CHANNEL_DB = 15
_SLOW_MS = 200

_LOWER_GAIN = "lower the capture level in `alsamixer` (F4)"
_LOWER_VOLUME = "the volume ([voice] volume_db)"


def advise(measured: Measured, take: Recording) -> list[Finding]:
    found = [
        *_clipping(measured),
        *_deaf_channels(measured, take),
        *_echo(measured, take),
        *_timing(measured, take),
        *_noise(measured),
        *_unused_canceller(take.profile, take.pickup.cancelled),
    ]
    return [Finding("warning", text, cure) for text, cure in found]


def _unused_canceller(profile: Profile, cancelled: bool) -> Iterator[tuple[str, str]]:
    if not cancelled and any(firmware.processed is not None for firmware in profile.firmwares):
        yield (
            f"the echo canceller on the {profile.title} is not in use",
            "plug the loudspeaker into that board, and leave [audio] output and channels unset",
        )


def _clipping(measured: Measured) -> Iterator[tuple[str, str]]:
    if measured.peak_db > -_LEAST_HEADROOM_DB:
        clips = measured.clipped_percent > 0
        yield (
            "the microphone clips, and a clipped echo cannot be removed"
            if clips
            else "the microphone is close to clipping",
            f"{_LOWER_GAIN} or {_LOWER_VOLUME} by {12 if measured.clipped_percent > 1 else 6} dB",
        )


def _deaf_channels(measured: Measured, take: Recording) -> Iterator[tuple[str, str]]:
    loudest = max(measured.channels_db)
    for channel, level in zip(take.pickup.channels, measured.channels_db, strict=True):
        if level < loudest - _DEAF_CHANNEL_DB:
            yield (
                f"channel {channel} is {loudest - level:.0f} dB quieter than the loudest",
                "uncover that microphone, and give every channel the same level in `alsamixer`",
            )


def _echo(measured: Measured, take: Recording) -> Iterator[tuple[str, str]]:
    # An echo cannot be measured to fall by more than it stands above the noise.
    stands_out = measured.echo_db - measured.noise_db > _LEAST_REMOVED_DB
    found = measured.delay_ms is not None
    if not found and stands_out and not take.pickup.cancelled:
        yield (
            "the microphone heard something loud that is no echo of the last 500 ms",
            "keep the room quiet, use a wired loudspeaker, and turn off any sound effects",
        )
    elif not found and not take.pickup.cancelled:
        yield (
            "the microphone did not hear the loudspeaker, which is right only for a headset",
            "if you heard nothing either, turn the loudspeaker up or set [audio] output; "
            "if you did, raise the capture level in `alsamixer` (F4)",
        )
    elif measured.user_speech:
        yield (
            "it heard a voice over its own. If nobody spoke, it will interrupt itself",
            f"lower {_LOWER_VOLUME}, or move the loudspeaker away from the microphone",
        )
    elif found and stands_out and measured.erle_db < _LEAST_REMOVED_DB:
        yield (
            "little of the echo is removed, as when a loudspeaker distorts or a case rattles",
            f"lower {_LOWER_VOLUME}, and turn off automatic gain (AGC, ALC) in `alsamixer`",
        )
    if found and measured.echo_db < _FAINT_DB and not take.pickup.cancelled:
        yield (
            "the microphone hears the loudspeaker only faintly",
            "if it was as loud as a person, raise the capture level in `alsamixer` (F4)",
        )


def _timing(measured: Measured, take: Recording) -> Iterator[tuple[str, str]]:
    if measured.xruns:
        yield (
            "the sound broke up, which also spoils these figures",
            "raise [audio] latency_ms, and see what `appliance doctor` says of real time",
        )
    if measured.delay_ms is not None and measured.delay_ms > _SLOW_MS:
        yield (
            "the delay is long, and is added to every stop and every reply",
            "use a wired loudspeaker, not Bluetooth or a television; lower [audio] latency_ms",
        )
    if take.on_two_cards:
        yield (
            "the microphone and the loudspeaker are on two cards, whose clocks drift apart",
            "play through the microphone's card if it has an output",
        )


def _noise(measured: Measured) -> Iterator[tuple[str, str]]:
    if measured.hum and measured.noise_db > _FAINT_DB - 10:
        yield "the microphone picks up mains hum", "check its cable, or try another power supply"
    elif measured.noise_db > _NOISY_DB:
        yield (
            "the background is loud",
            f"move the microphone away from fans, or {_LOWER_GAIN}. If the room itself is loud, "
            'set [listening] mode = "button"',
        )
