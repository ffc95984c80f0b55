// Prints the man page, in the `man` macros of roff.
#include "commands.h"
#include "describe.h"
#include "input.h"

#include <stdio.h>
#include <string.h>

/// When the page's layout last changed. The day of the build would make each build differ.
#define PAGE_DATE "2026-12-31"

/// Escapes what roff would read as a request, or set as a sign that a shell does not take.
static void print_escaped(const char *text, size_t length) {
    if (*text == '.') printf("\\&");
    for (const char *c = text; c < text + length; c++) {
        const char *escape = *c == '-' ? "\\-" : *c == '\\' ? "\\e" : *c == '\'' ? "\\(aq" : *c == '`' ? "\\(ga" : NULL;
        escape ? printf("%s", escape) : putchar(*c);
    }
}

static void print_text(const char *text) { print_escaped(text, strlen(text)); }

static void print_bold(const char *text) {
    printf("\\fB");
    print_text(text);
    printf("\\fR");
}

/// A line of prose, broken in time for escapes not to take it past the 80 bytes that roff's linters ask for.
static void print_prose(const char *text, size_t length) {
    enum { BREAK_COLUMN = 40 };
    const char *gap = length > BREAK_COLUMN ? memchr(text + BREAK_COLUMN, ' ', length - BREAK_COLUMN) : NULL;
    if (gap) {
        print_escaped(text, (size_t)(gap - text));
        putchar('\n');
    }
    const char *rest = gap ? gap + strspn(gap, " ") : text;
    print_escaped(rest, (size_t)(text + length - rest));
}

/// Help as the terminal shows it: prose is filled anew, and indented lines, which are tables or examples, are kept.
static void print_lines(const char *text) {
    bool is_kept = false;
    while (*text) {
        const size_t length = strcspn(text, "\n");
        if (is_kept != (*text == ' ')) puts(is_kept ? ".fi" : ".nf");
        is_kept = *text == ' ';
        (is_kept ? print_escaped : print_prose)(text, length);
        puts(length ? "" : ".PP");
        text += length + (text[length] == '\n');
    }
    if (is_kept) puts(".fi");
}

static void print_option(const option *shown) {
    puts(".TP");
    if (shown->short_name) {
        print_bold(shown->short_name);
        printf(", ");
    }
    print_bold(shown->name);
    if (shown->value_name) {
        printf(" \\fI");
        print_text(shown->value_name);
        printf("\\fR");
    }
    putchar('\n');
    print_lines(shown->help);
}

static void print_command(const command *shown) {
    printf(".SS \"karst %s %s%s[OPTIONS]\"\n", shown->name, shown->operands, *shown->operands ? " " : "");
    print_text(shown->summary);
    puts(".\n.PP");
    print_lines(shown->details);
    for (const option *const *row = shown->options; *row; row++) print_option(*row);
}

void print_man_page(void) {
    puts(".TH KARST 1 " PAGE_DATE " \"Karst " KARST_VERSION "\" \"User Commands\"\n"
         ".SH NAME\nkarst \\- a voxel world engine\n"
         ".SH SYNOPSIS\n.B karst\n.I COMMAND\n.RI [ ARGUMENTS ]\n"
         ".SH DESCRIPTION\n" PROGRAM_SUMMARY ".\n.PP");
    print_lines(INPUT_HELP);
    puts(".SH OPTIONS");
    print_option(&(option){.name = "--help", .short_name = "-h", .help = PROGRAM_HELP_HELP});
    print_option(&(option){.name = "--version", .help = PROGRAM_VERSION_HELP});
    puts(".SH COMMANDS");
    for (const command *const *row = COMMANDS; *row; row++) print_command(*row);
    puts(".SH EXIT STATUS");
    print_lines(PROGRAM_EXIT_HELP);
    puts(".SH EXAMPLES");
    print_lines(PROGRAM_EXAMPLES);
}
