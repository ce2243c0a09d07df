"""The one text that a prompt, a notebook or a search for a bug starts from."""

from aoc.actions.cases import CaseLoader, Wanted
from aoc.actions.context import Context
from aoc.errors import SetupError, contradiction
from aoc.puzzles.case import Case
from aoc.storage.text import shown
from aoc.workspace.solution import Solution


def one_case(
    context: Context,
    solution: Solution,
    notes: list[str],
    example: int | None = None,
    given: tuple[str | Case, ...] = (),
) -> Case:
    """That example, or else the input that was given, or else the day's own."""
    if example is not None and given:
        raise contradiction("--example", "--input")
    wanted = Wanted(
        examples=example is not None,
        example=example,
        own=example is None and not given,
        shrunk=False,
        given=given,
    )
    cases = CaseLoader(context, wanted).load(solution)
    found = [*cases.examples, *cases.inputs]
    if cases.problems and not found:
        raise cases.problems[0]
    if len(found) > 1:
        raise SetupError(f"That folder holds {len(found)} inputs.", "Give one of them.")
    if not found:
        store = context.store if context.workspace else None
        paste = f", or paste it into {shown(store.input_path(solution.puzzle))}" if store else ""
        raise SetupError(
            f"{solution.puzzle} has no input yet.", f"Run `aoc login` to have it fetched{paste}."
        )
    notes += [*cases.notes, *map(str, cases.problems)]
    return found[0]
