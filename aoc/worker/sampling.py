"""Timing one phase over many rounds, each from a clean start."""

from __future__ import annotations

import gc
from time import perf_counter

from .measure import load, prepared, timed
from .programs import Program
from .wire import Message

_MOST_ROUNDS = 2000
_HEARTBEAT = 0.2


def sample(program: Program, job: Message, reply: Message) -> None:
    """After a discarded warm-up, take the rounds that fit `budget`, and at least `least_rounds`."""
    phase = job["phase"]
    samples: list[int] = []
    load(program, job, reply)
    if phase not in program.phases():
        return
    reported = perf_counter()

    def one_round() -> int:
        nonlocal reported
        function, argument = prepared(program, phase)
        gc.collect()  # or the last round's garbage would be collected on this one's time
        value, nanoseconds = timed(function, argument)
        if phase != "parse":
            reply["answers"] = program.answers(phase, value)
        if perf_counter() - reported > _HEARTBEAT:
            program.report("progress")
            reported = perf_counter()
        return nanoseconds

    one_round()
    deadline = perf_counter() + job["budget"]
    while len(samples) < job["least_rounds"] or (
        perf_counter() < deadline and len(samples) < _MOST_ROUNDS
    ):
        samples.append(one_round())
    reply["samples_ns"] = samples
