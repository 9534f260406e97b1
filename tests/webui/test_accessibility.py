"""The keyboard, screen readers, reduced motion, Hungarian, and any name."""

import pytest

from tests.support.device import LAPTOP, click_and_then, expect

pytestmark = pytest.mark.browser


def tab_to(device, target, key="Tab"):
    expect(target).to_be_enabled()
    for _ in range(30):
        if target.evaluate("element => element === document.activeElement"):
            return
        device.page.keyboard.press(key)
    pytest.fail(f"The keyboard never reaches {target}")


def test_a_turn_is_played_by_keyboard_alone_and_read_out(device):
    laptop = device(**LAPTOP).open()
    keyboard, spoken = laptop.page.keyboard, laptop.page.locator("#announcer")
    tab_to(laptop, laptop.page.get_by_role("link", name="Play a robot"))
    keyboard.press("Enter")
    tab_to(laptop, laptop.page.get_by_role("textbox"))
    keyboard.type("Anna\n")
    expect(laptop.heading).to_have_text("Anna's turn")
    expect(laptop.heading).to_be_focused()

    tab_to(laptop, laptop.button("Throw!"))
    keyboard.press("Enter")
    expect(laptop.offers.first).to_be_enabled()
    faces = laptop.faces()
    expect(spoken).to_have_text(f"Anna threw {', '.join(map(str, faces))}.")
    keyboard.press("1")
    tab_to(laptop, laptop.button(f"Die 5: {faces[4]}"), "Shift+Tab")
    keyboard.press("Space")
    tab_to(laptop, laptop.button("Throw again"))
    keyboard.press("Enter")
    expect(laptop.button("Pick a box")).to_be_focused()
    assert laptop.events("rolled")[-1]["hold"] == [True, False, False, False, True]

    tab_to(laptop, laptop.box("chance"))
    total = sum(laptop.faces())
    keyboard.press("Enter")
    expect(spoken).to_contain_text(f"Anna wrote {total} points in Chance. Robot 1 wrote")
    expect(laptop.button("Throw!")).to_be_focused()


def test_real_dice_are_typed_on_the_keyboard_and_the_focus_comes_back_from_a_dialog(device):
    laptop = device(**LAPTOP).set_up("Real dice").start()
    keyboard = laptop.page.keyboard
    tab_to(laptop, laptop.button("Add a 1"))
    for key in ("2", "2", "5", "Backspace", "3", "1", "6"):
        keyboard.press(key)
    tab_to(laptop, laptop.box("fours"))
    assert laptop.faces() == [2, 2, 3, 1, 6]
    keyboard.press("Enter")
    expect(laptop.button("Pick another box")).to_be_focused()
    keyboard.press("Escape")
    expect(laptop.box("fours")).to_be_focused()
    keyboard.press("Enter")
    tab_to(laptop, laptop.button("Write 0"), "Shift+Tab")
    keyboard.press("Enter")
    expect(laptop.button("Add a 1")).to_be_focused()


def test_a_dialog_opens_again_at_once_after_escape(device):
    laptop = device(**LAPTOP).set_up("Real dice").start()
    laptop.type_dice("22316")
    laptop.box("fours").click()
    expect(laptop.button("Write 0")).to_be_visible()
    # requestClose does what Escape does. The next key can come before the browser's close event.
    laptop.box("fours").evaluate("box => (document.querySelector('dialog').requestClose(), box.click())")
    expect(laptop.button("Write 0")).to_be_visible()


@pytest.mark.parametrize(("motion", "tumbling"), [("no-preference", 5), ("reduce", 0)])
def test_the_dice_tumble_unless_motion_is_reduced(device, motion, tumbling):
    phone = device(reduced_motion=motion).set_up("Play together").start()
    count = "return document.getAnimations().filter(({effect}) => effect.target.matches('.die')).length"
    assert click_and_then(phone.page.locator("#throw"), "button.tile", count) == tumbling


def test_names_are_shown_as_text_and_long_ones_fit(device):
    names = ["<img src=x onerror=alert(1)>", "{box} $& </b>", "W" * 40, "שרה 👩‍👩‍👧"]
    phone = device().set_up("Play together", *names).start()
    expect(phone.heading).to_have_text("<img src=x one…'s turn")
    expect(phone.page.locator(".standing-name")).to_contain_text(names)
    phone.skip_turn()
    phone.skip_turn()
    expect(phone.page.locator("#announcer")).to_contain_text(f"{names[1]} wrote")
    phone.skip_turn()
    expect(phone.page.locator(".latest .cut")).to_contain_text(names[:3])
    phone.inspect("names")
    phone.tap("The whole sheet")
    expect(phone.page.locator("dialog thead th + th")).to_contain_text(names)
    phone.inspect("names-sheet")

    while phone.skip_turn()["turn"]:
        pass
    expect(phone.page.locator(".chart bdi")).to_have_text(names)
    phone.inspect("names-results")
    expect(phone.page.locator("img")).to_have_count(0)


def test_a_hungarian_phone_gets_hungarian_and_can_switch(device):
    phone = device(locale="hu-HU").open()
    expect(phone.page.locator("html")).to_have_attribute("lang", "hu")
    phone.inspect("hu-home")
    phone.tap("Hogyan kell játszani?"), phone.tap("Kockapóker 15")
    phone.sees("Kis sor")
    phone.inspect("hu-rules")
    phone.tap("Bezárás"), phone.tap("Bezárás")
    phone.page.get_by_role("link", name="Robot ellen").click()
    phone.start().throw()
    expect(phone.heading).to_have_text("1. játékos következik")
    expect(phone.box("chance")).to_have_accessible_name(f"Összeg +{sum(phone.faces())}")
    phone.inspect("hu-play")

    phone.tap("Menü")
    phone.tap("English")
    expect(phone.box("chance")).to_contain_text("Chance")
    phone.open().sees("Play together")


@pytest.mark.parametrize(
    ("ink", "home", "avatars"), [("black", "←", ["★", "▲"]), ("gold", "🏠", ["🦊", "🐼"])]
)
def test_without_an_emoji_font_plain_signs_are_shown(device, ink, home, avatars):
    phone = device()
    phone.page.add_init_script(f"""CanvasRenderingContext2D.prototype.fillText = function () {{
        this.fillStyle = "{ink}";
        this.fillRect(0, 0, 8, 8);
    }}""")
    phone.set_up("Play together", "Anna", "Béla")
    expect(phone.page.locator("a.tool")).to_have_text(home)
    expect(phone.page.locator(".avatar")).to_have_text(avatars)
