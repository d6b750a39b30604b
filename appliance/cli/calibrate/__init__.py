"""`appliance calibrate`: how late the echo is, how much of it is removed, and what to change."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from appliance.cli.options import config_path_option
from appliance.core.errors import ApplianceError
from appliance.core.terminal import hanging, json_line

if TYPE_CHECKING:
    from appliance.cli.calibrate.measure import Measured
    from appliance.cli.doctor.capture import Recording
    from appliance.cli.doctor.finding import Finding

LONGEST_SECONDS = 600


@click.command("calibrate")
@click.option(
    "--from",
    "recording",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Measure a recording instead: channel 0 is the microphone, channel 1 what was played.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON.")
@config_path_option
def command(recording: Path | None, as_json: bool, config: Path | None) -> None:
    """Measure the echo, the noise and clipping, and say what to change.

    It plays a sound and two sentences, and records the microphone for about 12 s: keep the room
    quiet. A running service lends its card meanwhile. It refuses while the appliance is muted.

    \b
    Examples:
      appliance calibrate
      appliance calibrate --from take.wav --json
    """
    if recording:
        _from_recording(recording, config, as_json)
    else:
        _live(config, as_json)


def _live(config: Path | None, as_json: bool) -> None:
    from appliance.cli.calibrate.advice import advise
    from appliance.cli.calibrate.measure import measure, programme
    from appliance.cli.doctor.capture import record
    from appliance.cli.doctor.target import config_of, service_status
    from appliance.core.sound import RATE
    from appliance.models import ensure
    from appliance.settings.load import load_settings

    settings = load_settings(config_of(config, service_status()))
    ensure(["silero-vad", settings.voice.model])
    sound = programme(settings)
    notice = f"Keep the room quiet for {len(sound) / RATE + 1:.0f} s."
    take = record(settings, sound, announce=lambda: click.echo(notice, err=True))
    measured = measure(take, sound, settings.interruption.vad_threshold)
    advice = advise(measured, take)
    if as_json:
        devices = {"input": take.input, "output": take.output, "profile": take.profile.name}
        changes = [{"text": finding.text, "cure": finding.cure} for finding in advice]
        click.echo(json_line(asdict(measured) | devices | {"advice": changes}))
    else:
        _show(take, measured, advice)


def _show(take: "Recording", measured: "Measured", advice: "list[Finding]") -> None:
    found = measured.delay_ms is not None
    clipped = f"{measured.clipped_percent:g} % of samples" if measured.clipped_percent else "none"
    removed = f"{measured.erle_db} dB" + " more than the board removes" * take.pickup.cancelled
    rows = {
        "Microphone": f"{take.input}, {take.pickup}",
        "Loudspeaker": take.output,
        "Delay": f"{measured.delay_ms} ms" if found else "no echo found",
        "Echo": f"{measured.echo_db} dBFS" if found else "-",
        "Removed": removed if found else "-",
        "Noise": f"{measured.noise_db} dBFS",
        "Clipping": f"{clipped}; the peak is {measured.peak_db} dBFS",
        "User speech": _spans(measured.user_speech),
    }
    for label, text in rows.items():
        click.echo(hanging(f"{label:<13}", text))
    click.echo("\nChange this, and calibrate again:" if advice else "\nNothing needs changing.")
    for number, finding in enumerate(advice, 1):
        text = f"{finding.text[0].upper()}{finding.text[1:]}: {finding.cure}."
        click.echo(hanging(f"{number}. ", text))


def _from_recording(recording: Path, config: Path | None, as_json: bool) -> None:
    from appliance.audio.offline import SETTLING_SECONDS, calibrate
    from appliance.core.sound import RATE
    from appliance.core.sound_files import read_channels
    from appliance.models import ensure, locate
    from appliance.settings.load import load_settings

    settings = load_settings(config)
    sound = read_channels(recording, LONGEST_SECONDS)
    if sound.shape[1] < 2:
        raise ApplianceError(
            f"{recording} has one channel: put the microphone in channel 0 and what was played in 1"
        )
    if len(sound) < (SETTLING_SECONDS + 1) * RATE:
        raise ApplianceError(f"{recording} is too short: record {SETTLING_SECONDS + 1} s or more")
    mic, played = sound[:, 0].copy(), sound[:, 1].copy()
    if not mic.any():
        raise ApplianceError(f"channel 0 of {recording} is silent: unmute the microphone")
    if not played.any():
        raise ApplianceError(f"channel 1 of {recording} is silent: record while something plays")
    ensure(["silero-vad"])
    result = calibrate(mic, played, locate("silero-vad"), settings.interruption.vad_threshold)
    if as_json:
        click.echo(json_line(asdict(result)))
        return
    missing = "no echo found within 500 ms: a headset, or are the channels swapped?"
    click.echo(f"Delay        {missing if result.delay_ms is None else f'{result.delay_ms} ms'}")
    click.echo(f"Removed      {result.erle_db} dB after the first {SETTLING_SECONDS} s")
    click.echo(f"User speech  {_spans(result.user_speech)}")


def _spans(spans: list[tuple[float, float]]) -> str:
    return ", ".join(f"{start:.2f}-{end:.2f} s" for start, end in spans) or "none"
