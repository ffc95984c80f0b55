// Each of these prints a file for another program, from the tables of commands and options.
#ifndef KARST_CLI_DESCRIBE_H
#define KARST_CLI_DESCRIBE_H

void print_man_page(void);
void print_bash_completion(void);
void print_zsh_completion(void);
void print_fish_completion(void);

#endif
