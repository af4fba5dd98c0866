/* Folders for tests that need real files. */
#ifndef TESTS_SUPPORT_SCRATCH_H
#define TESTS_SUPPORT_SCRATCH_H

/* A new, empty folder, which is removed with all it holds when the process exits. */
const char *test_scratch_folder(void);

#endif
