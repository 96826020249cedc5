/* Keenly.app's program. macOS gives the camera to a signed program, and not to a script.
 * It becomes the Python that is linked beside it, so the process stays within the app. */

#include <libgen.h>
#include <limits.h>
#include <mach-o/dyld.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int count, char **argv) {
    char called[PATH_MAX], resolved[PATH_MAX], python[PATH_MAX];
    uint32_t size = sizeof called;
    /* Its zeros also end the list. */
    char **arguments = calloc((size_t)count + 3, sizeof *arguments);
    if (arguments && _NSGetExecutablePath(called, &size) == 0 && realpath(called, resolved)) {
        snprintf(python, sizeof python, "%s/python", dirname(resolved));
        arguments[0] = python;
        arguments[1] = "-m";
        arguments[2] = "desktop.cli";
        for (int i = 1; i < count; i++) arguments[i + 2] = argv[i];
        execv(python, arguments);
    }
    perror("Keenly cannot start its Python");
    return 1;
}
