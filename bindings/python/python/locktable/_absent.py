"""The message of the `KeyError` for a name that no set has."""

from __future__ import annotations

from collections.abc import Callable


class AbsentName(str):
    """Finds the nearest name only when it is shown, as that looks at every set.

    A `KeyError` shows the `repr` of its argument, so one that is caught costs little.
    """

    advice: Callable[[], str]

    def __str__(self) -> str:
        return f"{super().__str__()}; {self.advice()}"

    def __repr__(self) -> str:
        return repr(str(self))

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)
