// Answers each line with an exported header, beside a second one.
#include <stdio.h>
#include <string.h>

#include "lock.h"
#include "lock.h"
#include "other.h"

int main(void) {
    char line[64];
    while (fgets(line, sizeof line, stdin)) {
        line[strcspn(line, "\n")] = '\0';
        printf("%ld\n", (long)lock_moves(line));
    }
    return other_moves(NULL) != -2 || lkt_moves(other_table(), lock_start) != 0;
}
