/* JSON's values, printed to standard output. */
#ifndef BASE_JSON_H
#define BASE_JSON_H

/* NULL, and a number that is not finite, are null. */
void hc_json_print_string(const char *text);
void hc_json_print_number(double value);

#endif
