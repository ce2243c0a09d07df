"""Files that cannot be read for a reason that can be named, and waits for a lock."""

import _thread
import threading

import pytest

from aoc.core import records
from aoc.core.text import read_file, read_toml
from aoc.errors import SetupError


@pytest.mark.parametrize(
    "text", ["```toml\na = 1\n```\n", "a = 1\n```", "# mine\n  ~~~\na = 1\n~~~", "```\r\na = 1"]
)
def test_a_pasted_markdown_fence_is_named(tmp_path, text):
    (tmp_path / "day.toml").write_bytes(text.encode())
    with pytest.raises(SetupError, match="Markdown fence: delete"):
        read_toml(tmp_path / "day.toml")


def test_a_fence_inside_a_text_is_not_blamed(tmp_path):
    (tmp_path / "day.toml").write_text("a = '''\n```\n'''\nb = word")
    with pytest.raises(SetupError, match="Text needs quotes"):
        read_toml(tmp_path / "day.toml")


@pytest.mark.parametrize("read", [read_file, read_toml])
def test_a_file_that_git_crypt_has_locked_is_named(tmp_path, read):
    (tmp_path / "day").write_bytes(b"\0GITCRYPT\0" + bytes(range(200, 250)))
    with pytest.raises(SetupError, match=r"day is locked by git-crypt\. Run `git-crypt unlock`"):
        read(tmp_path / "day")


def test_ctrl_c_is_heard_while_waiting_for_a_lock(tmp_path):
    path, held, done = tmp_path / "record", threading.Event(), threading.Event()
    order = []

    def hold():
        with records.locked(path):
            held.set()
            done.wait(10)
            order.append("released")

    def wait_for_the_lock():
        # Like Ctrl-C on Windows, this wakes no blocked thread.
        threading.Timer(0.05, _thread.interrupt_main).start()
        with records.locked(path):
            order.append("acquired")

    holder = threading.Thread(target=hold)
    holder.start()
    held.wait()
    with pytest.raises(KeyboardInterrupt):
        wait_for_the_lock()
    order.append("heard")
    done.set()
    holder.join()
    assert order == ["heard", "released"]
