/* Prints results as aligned columns, or as a JSON object on each line. */
#include <stdio.h>

#include "base/json.h"
#include "bench/bench.h"

void hc_bench_heading(const struct hc_bench *bench, const char *title, const struct hc_column *columns)
{
    if (bench->json)
        return;
    printf("\n%s\n", title);
    for (const struct hc_column *column = columns; column->key; column++)
        printf(column->format ? "  %*s" : "  %-*s", column->width, column->heading);
    putchar('\n');
}

void hc_bench_row(const struct hc_bench *bench, const struct hc_column *columns, ...)
{
    va_list values;
    va_start(values, columns);
    for (const struct hc_column *column = columns; column->key; column++) {
        const double number = column->format ? va_arg(values, double) : 0;
        const char *text = column->format ? NULL : va_arg(values, const char *);
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        if (bench->json)
            printf("%s\"%s\": ", column == columns ? "{" : ", ", column->key);
        if (bench->json && column->format)
            hc_json_print_number(number);
        else if (bench->json)
            hc_json_print_string(text);
        else if (column->format)
            printf("  %*s", column->width, g_ascii_formatd(digits, sizeof digits, column->format, number));
        else
            printf("  %-*s", column->width, text);
    }
    va_end(values);
    puts(bench->json ? "}" : "");
    fflush(stdout);
}
