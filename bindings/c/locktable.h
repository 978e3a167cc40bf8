// Reads the tables that `locktable build` writes, in C99 or C++. It allocates nothing.
//
// A code is text with a digit for each wheel, such as "0202".

#ifndef LKT_READER_H
#define LKT_READER_H

#include <stddef.h>
#include <stdint.h>

// An open table. Any number of threads may ask it at once.
typedef struct lkt_table {
    int wheels;
    // The code that moves are counted from.
    char start[9];
    // The rest is the reader's own. There is an entry for each code, lowest bits first: 0 for a
    // deadend, all ones for a code that is cut off, and otherwise 1 + half of its detour.
    uint32_t entry_bits;
    const unsigned char *entries;
} lkt_table;

// What lkt_open returns.
enum {
    LKT_OK,
    LKT_NOT_A_TABLE,
    LKT_NEWER_VERSION,
    LKT_BAD_HEADER,
    LKT_TOO_SHORT,
    LKT_TOO_LONG,
    LKT_BAD_CHECKSUM
};

// What the other functions return in place of an answer.
enum { LKT_NO_ROUTE = -1, LKT_BAD_CODE = -2 };

// Spells out a status of lkt_open.
static inline const char *lkt_error(int status) {
    switch (status) {
    case LKT_OK: return "no error";
    case LKT_NOT_A_TABLE: return "not a lock table: it does not begin with a table's signature";
    case LKT_NEWER_VERSION: return "the table has a newer format version; upgrade locktable.h";
    case LKT_BAD_HEADER: return "the table is damaged: its header holds an impossible value";
    case LKT_TOO_SHORT: return "the table is cut short or damaged";
    case LKT_TOO_LONG: return "the table is damaged: it goes on after its end";
    case LKT_BAD_CHECKSUM: return "the table is damaged: its checksum is wrong";
    default: return "unknown status";
    }
}

// Private: a little-endian number of `count` bytes.
static inline uint32_t lkt_load_(const unsigned char *bytes, uint32_t count) {
    uint32_t number = 0;
    while (count > 0) number = number << 8 | bytes[--count];
    return number;
}

// Private: CRC-32 as in zlib, four bits at a time to keep the table small.
static inline uint32_t lkt_checksum_(const unsigned char *bytes, size_t length) {
    static const uint32_t remainders[16] = {
        0x00000000, 0x1db71064, 0x3b6e20c8, 0x26d930ac, 0x76dc4190, 0x6b6b51f4,
        0x4db26158, 0x5005713c, 0xedb88320, 0xf00f9344, 0xd6d6a3e8, 0xcb61b38c,
        0x9b64c2b0, 0x86d3d2d4, 0xa00ae278, 0xbdbdf21c,
    };
    uint32_t crc = UINT32_MAX;
    size_t at;
    for (at = 0; at < length; at++) {
        crc ^= bytes[at];
        crc = crc >> 4 ^ remainders[crc & 15];
        crc = crc >> 4 ^ remainders[crc & 15];
    }
    return ~crc;
}

// Opens `content` after checking its header, length and checksum. Any alignment will do. The
// table borrows the bytes, so keep them, unchanged, for as long as you use it.
//
// Returns 0, or a status for lkt_error. A table that failed to open has 0 wheels and an empty
// start, and calls every code malformed.
static inline int lkt_open(lkt_table *table, const void *content, size_t length) {
    static const unsigned char signature[8] = {0x89, 'L', 'K', 'T', '\r', '\n', 0x1a, '\n'};
    static const lkt_table unopened = {0, "", 0, NULL};
    const uint32_t header_length = 20, checksum_length = 4;
    const unsigned char *bytes = (const unsigned char *)content;
    uint32_t version, wheels, bits, start, deadends, codes = 1, expected, at;

    *table = unopened;
    for (at = 0; at < sizeof signature && at < length; at++) {
        if (bytes[at] != signature[at]) return LKT_NOT_A_TABLE;
    }
    if (length < header_length) return LKT_TOO_SHORT;
    version = lkt_load_(bytes + 8, 2);
    wheels = bytes[10];
    bits = bytes[11];
    start = lkt_load_(bytes + 12, 4);
    deadends = lkt_load_(bytes + 16, 4);

    if (version > 1) return LKT_NEWER_VERSION;
    if (version < 1 || wheels < 1 || wheels > 8) return LKT_BAD_HEADER;
    if (bits != 2 && bits != 4 && bits != 8 && bits != 16 && bits != 32) return LKT_BAD_HEADER;
    for (at = 0; at < wheels; at++) codes *= 10;
    if (start >= codes || deadends > codes) return LKT_BAD_HEADER;

    expected = header_length + (codes * bits + 7) / 8 + checksum_length;
    if (length != expected) return length < expected ? LKT_TOO_SHORT : LKT_TOO_LONG;
    length -= checksum_length;
    if (lkt_checksum_(bytes, length) != lkt_load_(bytes + length, 4)) return LKT_BAD_CHECKSUM;

    table->wheels = (int)wheels;
    for (at = wheels; at > 0; at--, start /= 10) table->start[at - 1] = (char)('0' + start % 10);
    table->entry_bits = bits;
    table->entries = bytes + header_length;
    return LKT_OK;
}

// Private: `code` as a number, or LKT_BAD_CODE.
static inline int32_t lkt_index_(const lkt_table *table, const char *code) {
    int32_t number = 0;
    int wheel;
    if (!code || table->wheels < 1) return LKT_BAD_CODE;
    for (wheel = 0; wheel < table->wheels; wheel++) {
        if (code[wheel] < '0' || code[wheel] > '9') return LKT_BAD_CODE;
        number = number * 10 + (code[wheel] - '0');
    }
    return code[wheel] == '\0' ? number : (int32_t)LKT_BAD_CODE;
}

// Private: the entry of a code that is cut off.
static inline uint32_t lkt_cut_off_(const lkt_table *table) {
    return UINT32_MAX >> (32 - table->entry_bits);
}

// Private: the entry of the code with this number.
static inline uint32_t lkt_entry_(const lkt_table *table, int32_t number) {
    const uint32_t bit = (uint32_t)number * table->entry_bits;
    const uint32_t word = lkt_load_(table->entries + bit / 8, (table->entry_bits + 7) / 8);
    return word >> bit % 8 & lkt_cut_off_(table);
}

// The fewest turns from the start to `code`: -1 if there is no route, and -2 if it is malformed.
static inline int32_t lkt_moves(const lkt_table *table, const char *code) {
    const int32_t number = lkt_index_(table, code);
    int32_t moves = 0;
    uint32_t entry;
    int wheel;

    if (number < 0) return LKT_BAD_CODE;
    entry = lkt_entry_(table, number);
    if (entry == 0 || entry == lkt_cut_off_(table)) return LKT_NO_ROUTE;
    for (wheel = 0; wheel < table->wheels; wheel++) {
        const int apart = (code[wheel] - table->start[wheel] + 10) % 10;
        moves += apart <= 5 ? apart : 10 - apart;
    }
    // Only a forged entry could overflow.
    if (entry - 1 > (uint32_t)(INT32_MAX - moves) / 2) return INT32_MAX;
    return moves + 2 * (int32_t)(entry - 1);
}

// 1 if `code` jams the lock, 0 if it doesn't, and -2 if it is malformed.
static inline int lkt_is_deadend(const lkt_table *table, const char *code) {
    const int32_t number = lkt_index_(table, code);
    if (number < 0) return LKT_BAD_CODE;
    return lkt_entry_(table, number) == 0;
}

// Writes the next code on a shortest route from `code` to the start into `next`, which may be
// `code` itself, and returns 1. Returns 0 at the start, where there is no route, and where a
// forged table shows no way on; and -2 if `code` is malformed. `next` is then left as it was.
static inline int lkt_towards_start(const lkt_table *table, const char *code, char next[9]) {
    const int32_t moves = lkt_moves(table, code);
    char turned[9];
    int turn, at;

    if (moves == LKT_BAD_CODE) return LKT_BAD_CODE;
    for (turn = 0; moves > 0 && turn < 2 * table->wheels; turn++) {
        const int wheel = table->wheels - 1 - turn / 2, notches = turn % 2 == 0 ? 1 : 9;
        for (at = 0; at <= table->wheels; at++) turned[at] = code[at];
        turned[wheel] = (char)('0' + (code[wheel] - '0' + notches) % 10);
        if (lkt_moves(table, turned) == moves - 1) {
            for (at = 0; at <= table->wheels; at++) next[at] = turned[at];
            return 1;
        }
    }
    return 0;
}

#endif
