"""The code that runs in the solution's own Python.

That may be any CPython or PyPy from 3.9 on, with nothing of ours installed. So this package keeps
to the standard library, to relative imports and to Python 3.9's syntax.
"""
