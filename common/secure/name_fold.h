/* When two names are the same. Servers and clients must agree, since a client keeps a key for each
 * name. */
#ifndef COMMON_SECURE_NAME_FOLD_H
#define COMMON_SECURE_NAME_FOLD_H

#include <stdbool.h>

#define NAME_FOLDED_SIZE 128

/* Names are the same if they fold alike: by case and by compatibility (NFKC). False if the text is
 * not UTF-8 or folds to more than fits; that is never so for a name that a server accepts. */
bool name_fold(const char *name, char folded[NAME_FOLDED_SIZE]);
bool name_equal(const char *a, const char *b);
bool name_is_ascii(const char *name);

#endif
