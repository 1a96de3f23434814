"""The errors that users see."""


class OwnwordsError(Exception):
    """A problem that the user can fix. The message names the cause and is shown without a traceback."""
