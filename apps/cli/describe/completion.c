// Prints the completions for bash, zsh and fish: commands, their options, the choices of those, and otherwise files.
#include "commands.h"
#include "describe.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { CHOICES_CAPACITY = 512 };

typedef struct value_hint {
    bool is_path;
    char choices[CHOICES_CAPACITY]; ///< Apart by spaces; empty for a number or the like.
} value_hint;

static bool accepts(const option *asked, const char *value) { return asked->read(value, &(settings){0}); }

/// Asks the option's own reader. The choices are those words of its description that it takes.
static value_hint hint_of(const option *asked) {
    value_hint hint = {.is_path = accepts(asked, "some/file")};
    size_t used = 0;
    for (const char *at = asked->expected; !hint.is_path && *at; at += strspn(at, " ,")) {
        char word[CHOICES_CAPACITY];
        const int length = (int)strcspn(at, " ,");
        (void)snprintf(word, sizeof word, "%.*s", length, at);
        at += length;
        if (!isalpha((unsigned char)*word) || !accepts(asked, word) || used + strlen(word) + 2 > CHOICES_CAPACITY)
            continue;
        used += (size_t)snprintf(hint.choices + used, CHOICES_CAPACITY - used, "%s%s", used ? " " : "", word);
    }
    return hint;
}

/// Text inside single quotes, with a backslash before each of `special`.
static void print_quoted(const char *text, const char *special) {
    for (; *text; text++) {
        if (strchr(special, *text)) putchar('\\');
        *text == '\'' ? printf("'\\''") : putchar(*text);
    }
}

static void print_each_option(const command *shown, void (*print)(const command *, const option *)) {
    for (const option *const *row = shown->options; *row; row++) print(shown, *row);
    print(shown, &HELP_OPTION);
}

static void print_bash_value(const command *owner, const option *shown) {
    if (!shown->value_name) return;
    printf("    '%s %s'", owner->name, shown->name);
    if (shown->short_name) printf(" | '%s %s'", owner->name, shown->short_name);
    const value_hint hint = hint_of(shown);
    hint.is_path ? printf(") return 0 ;;\n") : printf(") words='%s' ;;\n", hint.choices);
}

static void print_bash_name(const command *owner, const option *shown) {
    (void)owner;
    printf(" %s", shown->name);
}

void print_bash_completion(void) {
    printf("# Completion of karst for bash. An early return leaves the word to the shell, which offers files.\n"
           "_karst() {\n"
           "    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} words\n"
           "    COMPREPLY=()\n"
           "    [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}\n"
           "    [[ $word != = ]] || word=\n"
           "    case \"${COMP_WORDS[*]:1:COMP_CWORD > 1} $before\" in\n"
           "    ' '* | 'help help') words='help --help --version");
    for (const command *const *row = COMMANDS; *row; row++) printf(" %s", (*row)->name);
    puts("' ;;");
    for (const command *const *row = COMMANDS; *row; row++) {
        print_each_option(*row, print_bash_value);
        printf("    '%s '*) [[ $word == -* ]] || return 0; words='", (*row)->name);
        print_each_option(*row, print_bash_name);
        puts("' ;;");
    }
    puts("    esac\n"
         "    compopt +o default 2>/dev/null\n"
         "    while read -r word; do COMPREPLY+=(\"$word\"); done < <(compgen -W \"$words\" -- \"$word\")\n"
         "}\n"
         "complete -o default -F _karst karst");
}

static void print_zsh_spelling(const option *shown, const char *name) {
    printf(" \\\n    '*%s%s[", name, shown->value_name && name[1] == '-' ? "=" : "");
    print_quoted(shown->help, "[]\\");
    putchar(']');
    if (shown->value_name) {
        const value_hint hint = hint_of(shown);
        putchar(':');
        print_quoted(shown->value_name, ":");
        *hint.choices ? printf(":(%s)", hint.choices) : printf(":%s", hint.is_path ? "_files" : " ");
    }
    putchar('\'');
}

static void print_zsh_option(const command *owner, const option *shown) {
    (void)owner;
    print_zsh_spelling(shown, shown->name);
    if (shown->short_name) print_zsh_spelling(shown, shown->short_name);
}

void print_zsh_completion(void) {
    printf("#compdef karst\nlocal -a choices=(");
    for (const command *const *row = COMMANDS; *row; row++) {
        printf("\n    '%s:", (*row)->name);
        print_quoted((*row)->summary, "");
        putchar('\'');
    }
    puts("\n    --help --version)\n"
         "if (( CURRENT == 2 )); then _describe command choices; return; fi\n"
         "shift words\n"
         "(( CURRENT-- ))\n"
         "case $words[1] in");
    for (const command *const *row = COMMANDS; *row; row++) {
        printf("%s) _arguments -S", (*row)->name);
        print_each_option(*row, print_zsh_option);
        puts((*row)->takes_no_input ? " ;;" : " '*:file:_files' ;;");
    }
    puts("esac");
}

static void print_fish_description(const char *text) {
    printf(" -d '");
    print_quoted(text, "\\");
    puts("'");
}

static void print_fish_option(const command *owner, const option *shown) {
    printf("complete -c karst -n '__fish_seen_subcommand_from %s' -l %s", owner->name, shown->name + 2);
    if (shown->short_name) printf(" -s %s", shown->short_name + 1);
    if (shown->value_name) {
        const value_hint hint = hint_of(shown);
        hint.is_path ? printf(" -r") : printf(" -x -a '%s'", hint.choices);
    }
    print_fish_description(shown->help);
}

void print_fish_completion(void) {
    puts("# Completion of karst for fish.\ncomplete -c karst -n __fish_use_subcommand -l help -l version");
    for (const command *const *row = COMMANDS; *row; row++) {
        printf("complete -c karst -n __fish_use_subcommand -f -a %s", (*row)->name);
        print_fish_description((*row)->summary);
        print_each_option(*row, print_fish_option);
    }
}
