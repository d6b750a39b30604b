"""`run --browser`, called from Chromium, whose fake microphone plays a synthesised visitor."""

import shutil
import signal

import numpy as np
import pytest
import soundfile

from appliance.core.sound import RATE, silence
from appliance.service.control.client import ask
from appliance.simulate.sounds import spoken
from appliance.starters import starter, starter_file
from scripts.material.chromium import chromium, chromium_path, free_port
from scripts.material.live_appliance import PATIENCE, Appliance, committed

pytestmark = pytest.mark.live

GARDEN = (
    "Our garden lies behind the kitchen, and has twenty tables under the old lime trees. "
    "It is open whenever the weather allows, and dogs are welcome there if they stay on a lead. "
    "Children may use the swings beside the pond, and the gate is locked at sunset."
)
# The fake microphone reads its file when it is opened, so each sentence opens it anew.
SPY = """
    const add = RTCPeerConnection.prototype.addTransceiver;
    RTCPeerConnection.prototype.addTransceiver = function (track) {
      const made = add.call(this, track);
      window.reopen = async () => {
        const audio = track.getConstraints();
        made.sender.track.stop();
        const stream = await navigator.mediaDevices.getUserMedia({ audio });
        await made.sender.replaceTrack(stream.getTracks()[0]);
      };
      return made;
    };
    window.volumes = [];
    window.Audio = class extends Audio {
      get volume() { return super.volume; }
      set volume(gain) { volumes.push(super.volume = gain); }
    };
"""


class Shop:
    def __init__(self, folder, browser):
        self.folder, self.browser, self.port = folder, browser, free_port()
        for name in "cafe-items.csv", "cafe-options.csv":
            shutil.copy(starter_file("cafe").with_name(name), folder)
        settings = f"""{starter("cafe")}
            [[answer]]
            ask = "Tell me about the garden."
            say = "{GARDEN}"
            [screen]
            port = {self.port}
        """
        self.service = Appliance(folder, {}, settings, ["--browser", "--verbose"])
        spoken("Hello.")  # loading the voice in mid-visit would be a silence in which it lapses
        self.service.expect(f"ready: open http://127.0.0.1:{self.port}/ and press Call")

    def record(self, sound):
        noise = np.random.default_rng(0).normal(0, 3e-4, len(sound) + 20 * RATE)
        noise[RATE // 2 :][: len(sound)] += 0.3 * sound
        soundfile.write(self.folder / "microphone.wav", noise, RATE)

    def open(self):
        page = self.browser.new_page(viewport={"width": 800, "height": 480}, has_touch=True)
        page.set_default_timeout(PATIENCE * 1000)
        page.add_init_script(SPY)
        page.goto(f"http://127.0.0.1:{self.port}/")
        return page

    def call(self, page):
        self.record(silence(0))
        tap(page, "Call")
        self.service.expect("call state=connected")
        self.service.expect("floor state=idle")

    def say(self, page, text):
        self.record(spoken(text))
        page.evaluate("reopen()")

    def reply(self):
        return self.service.expect("reply ")

    def place(self, page, say_yes):
        """If a busy machine has made the visit lapse, the first yes brings one more read-back."""
        say_yes()
        if "Is that correct?" in self.reply():
            say_yes()
        see(page, "Your order number is")


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    pytest.importorskip("playwright", reason="needs the dev extra's playwright")
    pytest.importorskip("aiortc", reason="needs the browser extra")
    if not chromium_path():
        pytest.skip("needs the package chromium")
    folder = tmp_path_factory.mktemp("shop")
    flags = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
    flags.append("--allow-loopback-in-peer-connection")  # for a machine with no network
    flags.append(f"--use-file-for-fake-audio-capture={folder}/microphone.wav%noloop")
    with pytest.MonkeyPatch.context() as patch, chromium(*flags) as browser:
        patch.setenv("APPLIANCE_DATA", str(folder / "data"))
        shop = Shop(folder, browser)
        yield shop
        shop.service.close()


@pytest.fixture(autouse=True)
def _data_folder(shop, monkeypatch):
    monkeypatch.setenv("APPLIANCE_DATA", str(shop.folder / "data"))


@pytest.fixture
def page(shop):
    page = shop.open()
    shop.call(page)
    yield page
    page.close()
    shop.service.status(lambda status: not status["browser"]["in_call"])
    shop.service.skip_log()


def tap(page, name):
    page.get_by_role("button", name=name, exact=len(name) < 5).last.tap()


def see(page, text):
    page.get_by_text(text).filter(visible=True).first.wait_for()


def items():
    return [(line["item"], line.get("options", [])) for line in committed()[-1]["items"]]


def test_an_order_by_voice_with_an_interruption_and_a_correction(shop, page):
    shop.say(page, "Tell me about the garden.")
    see(page, "behind the kitchen")
    shop.say(page, "Can I have a large cappuccino, please?")
    overlap, cut = shop.service.expect("overlap "), shop.reply()
    assert "round_trip_ms=" in overlap
    assert "cut=interruption" in cut and "kitchen" in cut and "sunset" not in cut
    assert 0 in page.evaluate("volumes")
    assert "large cappuccino" in shop.reply().lower()
    shop.say(page, "Actually, make that a small one.")
    assert "small cappuccino" in shop.reply().lower()
    assert page.evaluate("volumes.at(-1)") == 1
    shop.place(page, lambda: shop.say(page, "Yes, that's right."))
    assert items() == [("cappuccino", ["small"])]


def test_an_order_by_voice_and_touch(shop, page):
    before = len(committed())
    for name in "Latte", "Large", "Add":
        tap(page, name)
    shop.reply()
    shop.say(page, "Tell me about the garden.")
    see(page, "behind the kitchen")
    tap(page, "Stop")
    assert "cut=stop word" in shop.reply()
    shop.say(page, "Actually, make that a small one.")
    assert "small latte" in shop.reply().lower()
    assert len(committed()) == before
    shop.place(page, lambda: tap(page, "Yes"))
    assert items() == [("latte", ["small"])]


def test_one_caller_at_a_time_and_none_gets_the_order_of_the_last(shop, page):
    for name in "Latte", "Large", "Add":
        tap(page, name)
    shop.service.expect("floor state=speaking")
    other = shop.open()
    tap(other, "Call")
    see(other, "Somebody else is talking to it")
    see(other, "In use")
    assert other.locator("#footer").evaluate("footer => footer.inert")
    shop.say(page, "Tell me about the garden.")
    see(page, "behind the kitchen")
    page.close()
    shop.service.expect("reply .*cut=hang-up")
    shop.service.expect("visit ended")
    see(other, "No call")
    assert other.locator("#call-note").is_hidden()
    shop.call(other)
    assert not other.locator("#draft").is_visible()
    shop.service.child("webrtc.process").send_signal(signal.SIGKILL)
    shop.service.expect("call state=lost")
    shop.service.expect("call state=connected")  # the page has called again by itself
    see(other, "has begun afresh")
    tap(other, "Hang up")
    shop.service.expect("call state=hung up")
    assert ask("status")["state"] == "listening"
    other.close()
