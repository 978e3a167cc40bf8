"""Answers each line with an exported module."""

import sys

import lock

for line in sys.stdin:
    try:
        print(lock.moves(line.rstrip("\n")))
    except ValueError:
        print(-2)
