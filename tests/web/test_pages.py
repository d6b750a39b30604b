"""Both pages in Chromium, on the real service with no sound card."""

import contextlib
import csv
import json
import shutil

import pytest
from click.testing import CliRunner

from appliance.cli import main
from appliance.starters import starter, starter_file
from scripts.material.chromium import free_port
from scripts.material.live_appliance import PATIENCE, Appliance, committed, wait_until

pytestmark = pytest.mark.live

MARKUP = "<img src=x onerror=alert(1)><b>"
PASSWORD = "a long password"


class Cafe:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.address = f"http://127.0.0.1:{self.port}/"
        for name in "cafe-items.csv", "cafe-options.csv":
            shutil.copy(starter_file("cafe").with_name(name), folder)
        with (folder / "cafe-items.csv").open("a") as items:
            csv.writer(items).writerow([f"tart {MARKUP}", "pastries", "2.00"])
        self.start(f"""{starter("cafe")}
            [[menu.slot]]
            name = "name"
            type = "name"
            question = "What name shall I put on it?"
            [handover]
            say = "Somebody is coming."
            [audio]
            input = "no such card"
            [screen]
            port = {self.port}
            name = "{MARKUP}"
        """)

    def start(self, config):
        self.service = Appliance(self.folder, {}, config, ())
        self.service.expect("screen address=")


@pytest.fixture(scope="module")
def cafe(browser, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("APPLIANCE_DATA", str(data := tmp_path_factory.mktemp("data")))
        cafe = Cafe(tmp_path_factory.mktemp("cafe"))
        cafe.data = data
        yield cafe
        cafe.service.close()


@pytest.fixture(autouse=True)
def _data_folder(cafe, monkeypatch):
    monkeypatch.setenv("APPLIANCE_DATA", str(cafe.data))


@pytest.fixture
def context(browser):
    with browser.new_context(viewport={"width": 800, "height": 480}, has_touch=True) as context:
        context.set_default_timeout(PATIENCE * 1000)
        errors = []
        context.on("weberror", lambda error: errors.append(error.error))
        yield context
        assert not errors


@pytest.fixture
def screen(context, cafe):
    page = context.new_page()
    page.goto(cafe.address)
    page.request.post(f"{cafe.address}api/touch", data={"touch": "leave"})
    see(page, "What can I get you?")
    return page


@pytest.fixture
def staff(context, cafe):
    assert not CliRunner().invoke(main, ["screen", "password"], input=PASSWORD).exit_code
    page = context.new_page()
    page.goto(f"{cafe.address}staff")
    page.get_by_label("password").fill(PASSWORD)
    tap(page, "Sign in")
    see(page, "Sign out")
    return page


def see(page, text, within="body"):
    page.locator(within).get_by_text(text).filter(visible=True).first.wait_for()


def tap(page, *names):
    for name in names:
        scope = page.locator("dialog[open]") if name.startswith(">") else page
        name = name.removeprefix(">")
        scope.get_by_role("button", name=name, exact=len(name) < 5).first.tap()


def say(page, text):
    page.get_by_label("Type here").fill(text[:-1])
    page.keyboard.type(f"{text[-1]}\n")


def test_an_order_by_touch_alone_reaches_the_staff(screen, staff):
    tap(screen, "Latte", ">Large", ">Oat milk", ">One more", ">Add")
    see(screen, "$10.80", "#draft")
    tap(screen, "Pastries", "Tart <img", ">Add")
    see(screen, "$12.80", "#draft")
    tap(screen, "Yes", "Type it", "A", "d", "a", "m", "Send")
    see(screen, "Adam", "#reply")
    tap(screen, "Name Adam", "Delete", "A", "d", "a", "Send")
    screen.locator("#draft").get_by_role("button", name="Name Ada", exact=True).wait_for()
    assert not committed()
    screen.get_by_role("button", name="Yes").dblclick()
    see(screen, "Your order number is 1")
    see(screen, "1", "#number")
    (order,) = committed()
    latte = {"item": "latte", "quantity": 2, "options": ["large", "oat milk"]}
    assert (order["items"][0], order["total"], order["name"]) == (latte, "12.80", "Ada")

    see(staff, f"Tart {MARKUP}")
    see(screen, MARKUP, "header")
    assert screen.locator("img").count() == staff.locator("img").count() == 1  # the hidden logo
    tap(staff, "Done")
    see(staff, "Nothing is waiting.")
    listed = CliRunner().invoke(main, ["records", "--status", "committed", "--json"])
    assert json.loads(listed.stdout)[0]["done_at"]


def test_the_staff_switch_stock_answer_questions_and_are_called(cafe, screen, staff):
    menu = (cafe.folder / "cafe-items.csv").read_bytes()
    tap(staff, "Stock")
    for name in "Espresso", "Brownie", "Bagel":
        staff.get_by_role("switch", name=name).check()
    staff.get_by_role("searchbox").fill("bagel")
    assert staff.get_by_role("switch").is_checked()  # it is the only one
    staff.get_by_role("searchbox").fill("")
    for name in "Brownie", "Bagel":
        staff.get_by_role("switch", name=name).uncheck()
    see(screen, "Sold out", "#items")
    tap(screen, "Tea", "Coffee")
    assert screen.get_by_role("button", name="Espresso Sold out").is_disabled()
    tap(screen, "Lunch")
    say(screen, "an espresso please")
    see(screen, "we're out of espresso")
    assert (cafe.folder / "cafe-items.csv").read_bytes() == menu

    tap(screen, "Start again", ">Clear it")
    see(screen, "Americano", "#items")  # the next visitor starts at the first category
    say(screen, "Where is the nearest post office?")
    see(screen, "Sorry, I don't know that.")
    wait_until(lambda: "post office" in CliRunner().invoke(main, ["answers", "unanswered"]).stdout)
    tap(staff, "Questions")
    staff.get_by_label("What should it say?").fill(f"Next door. {MARKUP}")
    tap(staff, "Save the answer")
    see(staff, "Saved")
    say(screen, "Where is the nearest post office?")
    see(screen, f"Next door. {MARKUP}")

    say(screen, "Help, my friend has collapsed and is not breathing")
    tap(staff, "Inbox")
    see(staff, "Emergency")
    tap(staff, "Visits")
    staff.locator("summary").first.tap()
    see(staff, "On the screen.")


def test_a_sheet_tells_price_and_allergens_and_leaves_an_ingredient_out(screen):
    tap(screen, "Latte", ">Almond milk")
    see(screen, "The menu lists almonds for the latte.", "dialog")
    see(screen, "$4.90", ".stepper")
    tap(screen, ">Cancel", "Lunch", "Ham sandwich", ">No mustard", ">Add")
    see(screen, "Ham sandwich with no mustard", "#draft")
    tap(screen, "with no mustard", ">No mustard", ">No tomato", ">Save")
    screen.locator("#draft").get_by_text("Ham sandwich with no tomato", exact=True).wait_for()


def test_another_site_in_the_same_browser_gets_nothing(cafe, context):
    page = context.new_page()
    assert page.goto(f"http://other.test:{cafe.port}/").status == 403  # as after DNS rebinding
    page.goto(f"data:text/html,<iframe src={cafe.address}></iframe>")
    assert not page.frames[1].locator("#talk").count()
    got = page.evaluate(
        """address => new Promise(resolve => {
            const socket = new WebSocket(`ws${address.slice(4)}api/view`, "view");
            socket.onmessage = socket.onclose = event => resolve(event.type);
        })""",
        cafe.address,
    )
    assert got == "close"


def test_the_pages_recover_by_themselves(cafe, screen, staff):
    tap(screen, "Mocha", ">Add")
    see(screen, "Total")
    cafe.service.child("web.server").kill()
    see(screen, "Connecting")
    see(screen, "Total")
    config = cafe.service.config.read_text()
    with contextlib.closing(cafe.service):
        cafe.service.end(lambda _: cafe.service.process.terminate())
    see(screen, "Connecting")
    see(staff, "cannot be reached")
    assert "ocha" not in screen.locator("#talk, #draft").all_text_contents()[0]
    cafe.start(config)
    tap(screen, "Americano", ">Add")
    see(screen, "$3.50", "#draft")
    staff.get_by_text("cannot be reached").wait_for(state="hidden")
    assert staff.get_by_role("button", name="Sign out").is_visible()
