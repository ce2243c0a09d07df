"""Working out the settings of an existing repository."""
