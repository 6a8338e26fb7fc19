/* Gives a target every file of a folder, so that seeds and past findings are tests on any compiler.
 * Usage: replay FOLDER */
#include <glob.h>
#include <unistd.h>

#include "base/files.h"
#include "fuzz/fuzz.h"

enum { INPUT_LIMIT = 1 << 24 };

int main(int argc, char **argv)
{
    glob_t found;
    require(argc == 2 && chdir(argv[1]) == 0 && glob("*", 0, NULL, &found) == 0,
            "the argument is a folder of inputs", "");
    for (size_t i = 0; i < found.gl_pathc; i++) {
        Text input = {0};
        Error err = {0};
        require(file_read(&input, found.gl_pathv[i], INPUT_LIMIT, &err) == OK,
                "the input can be read", err.message);
        fprintf(stderr, "%s\n", found.gl_pathv[i]);
        LLVMFuzzerTestOneInput((const uint8_t *)input.data, input.length);
        text_free(&input);
    }
    globfree(&found);
    return 0;
}
