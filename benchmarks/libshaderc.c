// Compiles variants of the GLSL twin with libshaderc, in one process, unoptimised.
//
//     libshaderc VERTEX FRAGMENT < variants
//
// Each line of the input is a variant, as `Name=1 Other=0`. For each, it prints the CPU seconds that both stages took,
// and the bytes of their SPIR-V. Files are read for each compile, as `shc` must, and nothing is written.

#include <shaderc/shaderc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static char *read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        exit(1);
    }
    fseek(file, 0, SEEK_END);
    long length = ftell(file);
    rewind(file);
    char *text = malloc(length);
    *size = fread(text, 1, length, file);
    fclose(file);
    return text;
}

static shaderc_include_result *include(void *data, const char *name, int type, const char *includer, size_t depth) {
    const char *slash = strrchr(includer, '/');
    int folder_length = slash ? slash + 1 - includer : 0;
    char *path = malloc(folder_length + strlen(name) + 1);
    shaderc_include_result *result = calloc(1, sizeof *result);
    result->source_name_length = sprintf(path, "%.*s%s", folder_length, includer, name);
    result->source_name = path;
    result->content = read_file(path, &result->content_length);
    return result;
}

static void release(void *data, shaderc_include_result *result) {
    free((char *)result->source_name);
    free((char *)result->content);
    free(result);
}

static size_t compile(shaderc_compiler_t compiler, shaderc_compile_options_t options, const char *path,
                      shaderc_shader_kind stage) {
    size_t size;
    char *text = read_file(path, &size);
    shaderc_compilation_result_t result = shaderc_compile_into_spv(compiler, text, size, stage, path, "main", options);
    if (shaderc_result_get_compilation_status(result) != shaderc_compilation_status_success) {
        fputs(shaderc_result_get_error_message(result), stderr);
        exit(1);
    }
    size_t bytes = shaderc_result_get_length(result);
    shaderc_result_release(result);
    free(text);
    return bytes;
}

int main(int count, char **arguments) {
    shaderc_compiler_t compiler = shaderc_compiler_initialize();
    char line[4096];
    while (fgets(line, sizeof line, stdin)) {
        clock_t start = clock();
        shaderc_compile_options_t options = shaderc_compile_options_initialize();
        shaderc_compile_options_set_include_callbacks(options, include, release, NULL);
        for (char *name = strtok(line, " \n"); name; name = strtok(NULL, " \n")) {
            char *value = strchr(name, '=') + 1;
            shaderc_compile_options_add_macro_definition(options, name, value - 1 - name, value, strlen(value));
        }
        size_t bytes = compile(compiler, options, arguments[1], shaderc_vertex_shader) +
                       compile(compiler, options, arguments[2], shaderc_fragment_shader);
        shaderc_compile_options_release(options);
        printf("%f %zu\n", (double)(clock() - start) / CLOCKS_PER_SEC, bytes);
    }
    shaderc_compiler_release(compiler);
}
