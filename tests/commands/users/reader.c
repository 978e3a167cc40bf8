// Opens each table that is named. For each line of codes.txt it prints the moves, whether the code
// is a deadend, and the next code towards the start.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "locktable.h"

static void answer(const lkt_table *table) {
    FILE *codes = fopen("codes.txt", "r");
    char code[64];
    printf("%s %d\n", table->start, table->wheels);
    while (fgets(code, sizeof code, codes)) {
        int found;
        code[strcspn(code, "\n")] = '\0';
        printf("%ld %d ", (long)lkt_moves(table, code), lkt_is_deadend(table, code));
        found = lkt_towards_start(table, code, code);
        puts(found == 1 ? code : found == 0 ? "-" : "-2");
    }
    fclose(codes);
}

static int is_unopened(const lkt_table *table) {
    const int is_empty = !table->wheels && !table->start[0] && !table->entry_bits && !table->entries;
    return is_empty && lkt_moves(table, "") == LKT_BAD_CODE;
}

int main(int count, char **paths) {
    static unsigned char content[1 << 20];
    for (int at = 1; at < count; at++) {
        FILE *file = fopen(paths[at], "rb");
        const size_t length = fread(content, 1, sizeof content, file);
        // Unaligned, and with no byte to spare, for the sanitizers to see a stray read.
        unsigned char *bytes = (unsigned char *)malloc(length + 1);
        // As if it had been open before: a failure must leave nothing of that.
        lkt_table table = {4, "12345678", 2, content};
        int status;

        for (size_t byte = 0; byte < length; byte++) bytes[byte + 1] = content[byte];
        status = lkt_open(&table, bytes + 1, length);
        if (status == LKT_OK) {
            answer(&table);
        } else if (is_unopened(&table)) {
            printf("refused: %s\n", lkt_error(status));
        }
        free(bytes);
        fclose(file);
    }
    return 0;
}
