// <generated>
// </generated>

#ifndef lock_MOVES_H
#define lock_MOVES_H

#include <stdint.h>

// An entry for each code, lowest bits first: 0 for a deadend, all ones for a
// code that is cut off, and otherwise 1 + half of its detour.
// <generated>
enum { lock_wheels = 1, lock_entry_bits = 2 };
static const char lock_start[] = "0";
static const unsigned char lock_entries[] = {85, 85, 5};
// </generated>

// The fewest turns from the start to `code`, which is text such as "0202".
// It is -1 if there is no route, and -2 if `code` is not a code of this lock.
static inline int32_t lock_moves(const char *code) {
    const uint32_t cut_off = UINT32_MAX >> (32 - lock_entry_bits);
    uint32_t index = 0, entry = 0, bit;
    int32_t moves = 0;
    int at;

    if (!code) return -2;
    for (at = 0; at < lock_wheels; at++) {
        int apart;
        if (code[at] < '0' || code[at] > '9') return -2;
        index = index * 10 + (uint32_t)(code[at] - '0');
        apart = (code[at] - lock_start[at] + 10) % 10;
        moves += apart <= 5 ? apart : 10 - apart;
    }
    if (code[lock_wheels] != '\0') return -2;

    bit = index * lock_entry_bits;
    for (at = (lock_entry_bits - 1) / 8; at >= 0; at--) {
        entry = entry << 8 | lock_entries[bit / 8 + (uint32_t)at];
    }
    entry = entry >> bit % 8 & cut_off;
    return entry == 0 || entry == cut_off ? -1 : moves + 2 * (int32_t)(entry - 1);
}

#endif
