/* How the library's calls report failure. They never print and never exit. */
#ifndef HETCHEM_STATUS_H
#define HETCHEM_STATUS_H

#ifdef __cplusplus
#define HC_API extern "C" __attribute__((visibility("default")))
#else
#define HC_API __attribute__((visibility("default")))
#endif

/* The values are also the program's exit statuses. */
enum hc_status {
    HC_OK = 0,
    HC_FAILED = 1,   /* something went wrong while working */
    HC_BAD_INPUT = 2 /* an argument or a file was refused, and nothing was changed */
};

/* Filled in when a call fails, as "file:line: what is wrong, and what to do". A call accepts NULL in its place. */
struct hc_error {
    char message[2048];
};

#endif
