"""Text that is pasted into a terminal."""

from support.standin import TOKEN
from support.user import eventually


def paste(screen, text):
    for start in range(0, len(text), 500):  # and read the echo meanwhile, as a terminal does
        screen.press(text[start : start + 500])
        eventually(lambda: screen.text)


def test_a_long_line_arrives_whole_and_can_be_corrected(user, terminal):
    user.day("def part1(text): return f'{len(text)}-{text[-5:]!r}'", None)
    screen = terminal("run", 5, "--input", "-", rows=300)
    screen.wait_for("Paste the input")
    paste(screen, "x" * 20_000 + "\rmistake\x15aé\x7fb\r\x04")
    screen.wait_for(r"20003-'xx\nab'")
    assert screen.wait_for_exit() == 0


def test_a_long_curl_line_gives_its_token_unseen(user, terminal):
    screen = terminal("login")
    screen.wait_for("Token (hidden):")
    paste(screen, f"curl -H 'Accept: {'x' * 6000}' -H 'Cookie: session={TOKEN}'\r")
    screen.wait_for("Logged in as tester")
    assert TOKEN[:20] not in screen.raw
