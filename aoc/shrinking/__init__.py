"""Cutting a puzzle input down. This package knows only a text and a predicate."""
