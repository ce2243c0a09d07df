"""Support for solutions that were not written for this tool. A `days/` run loads none of it.

The engine enters at `kinds`. Running such a solution takes these steps:

    layout          where the settings say that the solutions and inputs are
    infer, syntax   how to run a file and give it its input, inferred from its source
    delivery        getting a text to a program that opens its input by itself
    outcomes        each part's answer, from what was returned, printed or given to aocd
    stdout/         reading answers from printed output, and how sure each one is

Two commands write the settings: `init/` from the names and sources of a repository's files, and
`learn/` from runs that are compared with accepted answers. `aoc.worker.compat` runs the code.

The patterns, thresholds and order of the rules were tuned on real repositories. Change them only
against a sample of repositories that they were not tuned on.
"""
