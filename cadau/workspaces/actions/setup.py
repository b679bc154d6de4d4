def setup_path() -> str | None:
    """The one-time link that creates the first operator, while there is none."""
    return None
