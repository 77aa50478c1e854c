"""Why an entrant is refused. Unlike our other errors, these name nothing private, and so may be shown."""


class NotAllowed(Exception):
    """Asking again would not help."""


class OverLimit(Exception):
    """It may be asked again later."""
