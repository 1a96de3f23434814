"""The errors that users see."""


class OwnwordsError(Exception):
    """A problem that the user can fix. The message names the cause and is shown without a traceback."""

    def __str__(self) -> str:
        """The very text that it was given, which may be a message that can still be translated."""
        return self.args[0] if self.args and isinstance(self.args[0], str) else super().__str__()
