"""Works out the settings of an existing repository. None of its code is run."""
