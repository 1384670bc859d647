#include "cli/conform/board.h"

#include <ctype.h>
#include <unistd.h>

void board_fail(struct board *board, const char *expected, const char *came)
{
    struct result *result = &board->results[board->rule];
    *result = (struct result){.verdict = FAILED};
    memcpy(result->loop, board->loop, sizeof result->loop);
    snprintf(result->scene, sizeof result->scene, "%s", board->scene);
    snprintf(result->expected, sizeof result->expected, "%s", expected);
    snprintf(result->came, sizeof result->came, "%s", came);
}

bool board_take_printed(int file, char *text, size_t size)
{
    const off_t written = lseek(file, 0, SEEK_CUR);
    if (written <= 0)
        return false;
    ssize_t length = pread(file, text, (size_t)written < size ? (size_t)written : size - 1, 0);
    lseek(file, 0, SEEK_SET);
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        length--;
    text[length > 0 ? length : 0] = '\0';
    for (char *at = text; *at; at++)
        *at = iscntrl((unsigned char)*at) ? ' ' : *at;
    return true;
}
