"""The errors that users see."""

import re
from collections.abc import Mapping
from typing import Any


class OwnwordsError(Exception):
    """A problem that the user can fix. The message names the cause and is shown without a traceback."""

    def __str__(self) -> str:
        """The very text that it was given, which may be a message that can still be translated."""
        return self.args[0] if self.args and isinstance(self.args[0], str) else super().__str__()


def described(fault: Mapping[str, Any]) -> str:
    """One of a pydantic error's faults: the keys that lead to it, and its cause without Python's names."""
    cause = re.sub(r"^Value error, | or instance of \w+$", "", fault["msg"])
    return f"{'.'.join(map(str, fault['loc']))}: {cause}" if fault["loc"] else cause
