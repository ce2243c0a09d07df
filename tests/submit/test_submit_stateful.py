"""Guesses, faults and kills in any order. The invariants are judged by what the site saw."""

import json
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from support.user import User

pytestmark = pytest.mark.slow
DAY = (2024, 5)
TRUTH = {1: 60, 2: 65}
ANSWERS = st.sampled_from([1, 0, 50, 55, 60, 65, 70, 80])  # 0 and 1 get no hint


class Submitting(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.user = User(Path(tempfile.mkdtemp()).resolve()).log_in()
        self.site = self.user.site
        self.site.story(*DAY).answers = tuple(map(str, TRUTH.values()))
        self.received = []
        """(part, answer) of each guess whose verdict reached the client."""
        self.quiet_until = 0

    def teardown(self):
        self.user.close()
        shutil.rmtree(self.user.home)

    def submit(self, run, reply_arrives=True):
        seen, player = len(self.site.requests), self.site.user
        before = (player.wrong_guesses, player.stars.get(DAY, 0))
        run()
        posts = [request for request in self.site.requests[seen:] if request.method == "POST"]
        judged = before != (player.wrong_guesses, player.stars.get(DAY, 0))
        self.site.faults.clear()
        for post in posts:
            self.check(int(post.form["level"]), int(post.form["answer"]), post.at)
        if posts and reply_arrives:
            self.quiet_until = player.free_at
            if judged:
                self.received.append((int(posts[-1].form["level"]), int(posts[-1].form["answer"])))
        elif posts:
            assert len(posts) == 1
            if player.stars.get(DAY, 0) == before[1]:
                self.quiet_until = max(self.quiet_until, posts[0].at + 55)

    def check(self, part, answer, at):
        assert (part, answer) not in self.received, "a judged guess was sent again"
        for earlier in (value for level, value in self.received if level == part and value > 1):
            assert answer < earlier if earlier > TRUTH[part] else answer > earlier, "out of bounds"
        assert at >= self.quiet_until, "sent in a known cooldown"

    @staticmethod
    def arguments(answer, *flags):
        return ["submit", "2024/5", "--answer", answer, *flags]

    @rule(answer=ANSWERS, flags=st.sampled_from([[], ["--wait"], ["--wait", "--force"]]))
    def guess(self, answer, flags):
        self.submit(lambda: self.user.aoc(*self.arguments(answer, *flags)))

    @rule(
        answer=ANSWERS,
        effect=st.sampled_from(["drop", "cut", (500, ""), (503, "")]),
        processed=st.booleans(),
        page_fails_too=st.booleans(),
    )
    def lose_the_reply(self, answer, effect, processed, page_fails_too):
        def spoil():
            if page_fails_too:
                self.site.fail("GET", "drop")
            return effect

        self.site.fail("POST", spoil, processed=processed)
        self.submit(lambda: self.user.aoc(*self.arguments(answer, "--wait")), reply_arrives=False)

    @rule(answer=ANSWERS, at=st.sampled_from(["GET", "POST"]), processed=st.booleans())
    def kill(self, answer, at, processed):
        children = []

        def run():
            children.append(self.user.start(*self.arguments(answer, "--wait")))
            self.user.finish(children[0])

        self.site.fail(at, lambda: children[0].kill() or "drop", processed=processed)
        self.submit(run, reply_arrives=False)

    @precondition(lambda self: self.received)
    @rule(data=st.data())
    def repeat_a_judged_guess(self, data):
        _, answer = data.draw(st.sampled_from(self.received))
        self.guess(answer, ["--wait", "--force"])

    @rule(seconds=st.sampled_from([10, 61, 1000]))
    def time_passes(self, seconds):
        self.user.clock.advance(seconds)

    @invariant()
    def no_verdict_is_lost(self):
        path = self.user.aocd / "aoc-runner/accounts/4242/ledger.json"
        rows = json.loads(path.read_text())["guesses"] if path.exists() else []
        stored = {(row["part"], int(row["answer"]), row["verdict"]) for row in rows}
        for part, answer in self.received:
            hint = "too_high" if answer > TRUTH[part] else "too_low" if answer > 1 else "wrong"
            assert (part, answer, "right" if answer == TRUTH[part] else hint) in stored


TestSubmitting = Submitting.TestCase
TestSubmitting.settings = settings(max_examples=12, stateful_step_count=12, phases=[Phase.generate])
