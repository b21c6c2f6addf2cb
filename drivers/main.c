#include <stdio.h>
#include <string.h>

#include <config.h>

#include "drivers/commands.h"

static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
} commands[] = {
    {NULL, NULL},
};

int main(int argc, char **argv)
{
    for (int i = 0; argc > 1 && commands[i].name; i++)
        if (strcmp(argv[1], commands[i].name) == 0)
            return commands[i].run(argc - 1, argv + 1);
    puts(PACKAGE_STRING);
    return 0;
}
