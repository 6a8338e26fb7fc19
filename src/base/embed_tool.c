/* Build tool: `embed OUTPUT ROOT FOLDER...` writes the table that base/embedded.h declares. */
#include <dirent.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool embed_file(FILE *out, const char *root, const char *folder, const char *name)
{
    char path[8192];
    struct stat info;
    snprintf(path, sizeof path, "%s/%s/%s", root, folder, name);
    if (name[0] == '.' || strpbrk(name, "\"\\~") || stat(path, &info) != 0 ||
        !S_ISREG(info.st_mode))
        return true;
    FILE *in = fopen(path, "rb");
    if (!in) {
        perror(path);
        return false;
    }
    fprintf(out, "{\"%s\", \"%s\", \"", folder, name);
    for (int c; (c = getc(in)) != EOF;)
        fprintf(out, "\\%03o%s", c, c == '\n' ? "\"\n\"" : "");
    fputs("\"},\n", out);
    fclose(in);
    return true;
}

static bool embed_folder(FILE *out, const char *root, const char *folder)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", root, folder);
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, NULL, alphasort);
    if (count < 0) { /* it names one file */
        snprintf(path, sizeof path, "%s", folder);
        char *slash = strrchr(path, '/');
        if (slash)
            *slash = '\0';
        return slash && embed_file(out, root, path, slash + 1);
    }
    bool ok = true;
    for (int i = 0; i < count; i++) {
        ok = ok && embed_file(out, root, folder, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return ok;
}

static bool holds(const char *path, const char *bytes, size_t size)
{
    FILE *in = fopen(path, "rb");
    if (!in)
        return false;
    size_t same = 0;
    while (same < size && getc(in) == (unsigned char)bytes[same])
        same++;
    bool equal = same == size && getc(in) == EOF;
    fclose(in);
    return equal;
}

int main(int argc, char **argv)
{
    char *source = NULL;
    size_t size = 0;
    FILE *out = argc < 3 ? NULL : open_memstream(&source, &size);
    if (!out)
        return 1;
    fputs("#include \"base/embedded.h\"\nconst EmbeddedFile embedded_files[] = {\n", out);
    bool ok = true;
    for (int i = 3; i < argc; i++)
        ok = ok && embed_folder(out, argv[2], argv[i]);
    fputs(
        "};\nconst size_t embedded_file_count = sizeof embedded_files / sizeof *embedded_files;\n",
        out);
    fclose(out);

    if (ok && !holds(argv[1], source, size)) { /* an untouched output spares a rebuild */
        out = fopen(argv[1], "wb");
        ok = out && fwrite(source, 1, size, out) == size;
        ok = out && fclose(out) == 0 && ok;
    }
    free(source);
    return !ok;
}
