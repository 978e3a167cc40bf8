from typing import TypedDict


class Summary(TypedDict):
    """What `Table.summary` gives: the keys and values of `locktable info --json`."""

    format_version: int
    bytes: int
    entry_bits: int
    wheels: int
    start: str
    deadends: int
    reachable: int
    cut_off: int
    max_moves: int | None
    """None if the start is a deadend, as is `max_detour`."""
    max_detour: int | None
    farthest: list[str]
    """The ten lowest codes with the most moves."""
    most_detoured: list[str]
    """The ten lowest codes with the longest detour, if that is above 0."""
    histogram: list[int]
    """Element n counts the codes at n moves."""
