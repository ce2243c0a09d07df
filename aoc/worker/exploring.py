"""Loading a solution for a person to look into: at a prompt, in a notebook or in a script."""

from __future__ import annotations

from .programs import Program
from .scripts import Script
from .setting import arrange
from .wire import Message


def set_up(job: Message) -> Program:
    """The job's program, set up as in a run that nobody follows."""

    def ignore(*_: object, **__: object) -> None:
        pass

    return arrange(job, ignore)


def load_data(program: Program) -> object:
    """Load the program, and return what its parts would be given.

    A script is run to its end, and its data is whatever it calls `data`, or else the text.
    """
    program.load()
    if isinstance(program, Script):
        program.execute(ends_process=False)
        return vars(program.module).get("data", program.case["text"])
    parse = program.step("parse")
    return parse(program.given()) if parse else program.given()
