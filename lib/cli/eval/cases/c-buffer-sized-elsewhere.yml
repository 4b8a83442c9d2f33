title: Add the time of day to log stamps
files:
  src/stamp.h: |
    #include <time.h>

    #define STAMP_SIZE 11

    /* out must have room for STAMP_SIZE bytes. */
    void format_stamp(char *out, const struct tm *at);
  src/stamp.c: |
    #include <stdio.h>
    #include "stamp.h"

    void format_stamp(char *out, const struct tm *at) {
        sprintf(out, "%04d-%02d-%02d", at->tm_year + 1900, at->tm_mon + 1, at->tm_mday);
    }
  src/log.c: |
    #include <stdio.h>
    #include "stamp.h"

    void log_line(const struct tm *at, const char *message) {
        char stamp[STAMP_SIZE];
        format_stamp(stamp, at);
        fprintf(stderr, "%s %s\n", stamp, message);
    }
changes:
  src/stamp.c:
    - { old: '%02d-%02d"', new: '%02d-%02d %02d:%02d"' }
    - { old: "at->tm_mday)", new: "at->tm_mday,\n            at->tm_hour, at->tm_min)" }
expect:
  - The stamp now takes 17 bytes and `STAMP_SIZE` is still 11, so it overflows the buffer in `log_line`.
