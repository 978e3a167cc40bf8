// <generated>
// </generated>

// <generated>
#include "../../../../../bindings/c/locktable.h"
// </generated>

#ifndef lock_TABLE_DIGEST
#define lock_TABLE_DIGEST

#ifdef lock_MOVES_H
#error "two tables both define lock_moves; export one of them with another --name"
#endif
#define lock_MOVES_H

// <generated>
enum { lock_wheels = 1, lock_entry_bits = 2 };
static const char lock_start[] = "0";
static const unsigned char lock_entries[] = {85, 85, 5};
static const lkt_table lock_table_ = {lock_wheels, "0", lock_entry_bits, lock_entries};
// </generated>

// The table, ready for the functions above.
static inline const lkt_table *lock_table(void) {
    (void)lock_start; // Only for programs to use, which needs no warning.
    return &lock_table_;
}

// The fewest turns from the start to `code`, which is text such as "0202".
// It is -1 if there is no route, and -2 if `code` is not a code of this lock.
static inline int32_t lock_moves(const char *code) {
    return lkt_moves(lock_table(), code);
}

#endif
