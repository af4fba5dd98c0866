#ifndef HOST_ERROR_H
#define HOST_ERROR_H

/* A host's error is an errno value, or a negative number that only the host understands. The text
 * lasts until this thread's next call. */
const char *host_error_text(int error);

#endif
