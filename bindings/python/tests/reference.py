"""The plainest possible search, which shares nothing with the package."""

import zlib
from collections import deque

EXAMPLE = ["0201", "0101", "0102", "1212", "2002"]


def every_code(wheels):
    return [f"{number:0{wheels}}" for number in range(10**wheels)]


def turns(code):
    for at, digit in enumerate(code):
        for step in (1, -1):
            yield f"{code[:at]}{(int(digit) + step) % 10}{code[at + 1 :]}"


def search(deadends, start):
    """The moves for every code, in order."""
    moves, queue = dict.fromkeys(deadends, -1), deque([(start, 0)])
    while queue:
        code, distance = queue.popleft()
        if code not in moves:
            moves[code] = distance
            queue.extend((near, distance + 1) for near in turns(code))
    return [moves.get(code, -1) for code in every_code(len(start))]


def sealed(content):
    return content + zlib.crc32(content).to_bytes(4, "little")
