/* Running another program, with no shell. */
#ifndef AK_BASE_PROCESS_H
#define AK_BASE_PROCESS_H

#include "base/error.h"

/* Finds the program on PATH, runs it in `directory` with no input, and waits. Both of its outputs
 * go to the file `log`, in that directory. Returns 0, or the errno that kept it from starting. */
int ak_process_run(const char *const *arguments, const char *directory, const char *log,
                   bool *succeeded);

#endif
