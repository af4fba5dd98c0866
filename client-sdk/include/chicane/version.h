/* Which release of the SDK is linked. */
#ifndef CHICANE_VERSION_H
#define CHICANE_VERSION_H

#ifdef __cplusplus
extern "C" {
#endif

/* For example "1.1.0". */
const char *chicane_version(void);

#ifdef __cplusplus
}
#endif

#endif
