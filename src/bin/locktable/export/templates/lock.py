# <generated>
# </generated>
"""The fewest turns that open one combination lock."""

from typing import Final


def moves(code: str) -> int:
    """Return the fewest turns from the start to `code`, or -1 if there is no route.

    Raises ValueError unless `code` is text with an ASCII digit for each wheel.
    """
    is_digits = isinstance(code, str) and code.isascii() and code.isdigit()
    if not is_digits or len(code) != len(_START):
        message = f"{code!r} is not a code of {len(_START)} digits"
        raise ValueError(message)

    byte, bit = divmod(int(code) * _ENTRY_BITS, 8)
    cut_off = (1 << _ENTRY_BITS) - 1
    entry = int.from_bytes(_ENTRIES[byte : byte + 4], "little") >> bit & cut_off
    if entry in (0, cut_off):
        return -1
    apart = (abs(int(digit) - int(_START[wheel])) for wheel, digit in enumerate(code))
    return sum(min(notches, 10 - notches) for notches in apart) + 2 * (entry - 1)


# An entry for each code, lowest bits first: 0 for a deadend, all ones for a
# code that is cut off, and otherwise 1 + half of its detour.
# <generated>
_START: Final = "0"
_ENTRY_BITS: Final = 2
_ENTRIES: Final = bytes.fromhex("555505")
# </generated>
