"""The version, in a module that any other can import without the package's public names."""

__version__ = "1.3.0"
