// karst-describe, which the build runs to make the man page and the completions.
#include "describe.h"

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*print)(void);
    } KINDS[] = {{"man", print_man_page},
                 {"bash", print_bash_completion},
                 {"zsh", print_zsh_completion},
                 {"fish", print_fish_completion}};

    for (size_t i = 0; argc == 2 && i < sizeof KINDS / sizeof *KINDS; i++) {
        if (strcmp(argv[1], KINDS[i].name) != 0) continue;
        KINDS[i].print();
        return fflush(stdout) != 0 || ferror(stdout);
    }
    (void)fputs("Usage: karst-describe man|bash|zsh|fish\n", stderr);
    return 2;
}
