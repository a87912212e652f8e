/* Serves requests to FXC, DXC and vkd3d-shader on standard input and output. It is built for Windows and run by Wine.
 *
 * A message is a count and that many strings, each after its length; numbers have 32 bits. A request's first string
 * names a row of `commands`. A reply is the verdict ("ok" or "refused"), the tool's messages, and its output.
 */

#define COBJMACROS
#include <d3dcompiler.h>
#include <fcntl.h>
#include <io.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

enum { MAX_STRINGS = 64, EXIT_CRASHED = 3 };

/* The text of a request's strings also ends in a zero. */
typedef struct { const char *data; size_t size; } String;
typedef struct { uint32_t count; String strings[MAX_STRINGS]; } Request;

static void quit(int status) { TerminateProcess(GetCurrentProcess(), status); }

static void require(int holds, const char *what)
{
    if (holds) return;
    fprintf(stderr, "cannot %s (error %lu)\n", what, GetLastError());
    fflush(stderr);
    quit(EXIT_FAILURE);
}

static void *import(const char *library, const char *name)
{
    HMODULE module = LoadLibraryA(library);
    void *function = module ? (void *)GetProcAddress(module, name) : NULL;
    if (!function) fprintf(stderr, "%s: %s: ", library, name);
    require(function != NULL, "load it");
    return function;
}

static String text(const char *data) { return (String){data, data ? strlen(data) : 0}; }

static void reply(int is_ok, String messages, String output)
{
    String strings[] = {text(is_ok ? "ok" : "refused"), messages, output};
    uint32_t count = ARRAYSIZE(strings);
    fwrite(&count, sizeof count, 1, stdout);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t size = strings[i].size;
        fwrite(&size, sizeof size, 1, stdout);
        fwrite(strings[i].data, 1, size, stdout);
    }
    fflush(stdout);
}

static String contents(ID3DBlob *blob)
{
    return blob ? (String){ID3D10Blob_GetBufferPointer(blob), ID3D10Blob_GetBufferSize(blob)} : text(NULL);
}

static void reply_with_blobs(HRESULT status, ID3DBlob *messages, ID3DBlob *output)
{
    reply(SUCCEEDED(status), contents(messages), contents(output));
    if (messages) ID3D10Blob_Release(messages);
    if (output) ID3D10Blob_Release(output);
}

/* FXC */

/* Source, entry point, profile, flags in decimal. */
static void fxc_compile(const String *given, uint32_t count)
{
    pD3DCompile compile = import("d3dcompiler_47.dll", "D3DCompile");
    ID3DBlob *code = NULL, *messages = NULL;
    HRESULT status = compile(given[0].data, given[0].size, "shader.hlsl", NULL, NULL, given[1].data, given[2].data,
                             strtoul(given[3].data, NULL, 10), 0, &code, &messages);
    reply_with_blobs(status, messages, code);
}

/* Bytecode. */
static void fxc_disassemble(const String *given, uint32_t count)
{
    pD3DDisassemble disassemble = import("d3dcompiler_47.dll", "D3DDisassemble");
    ID3DBlob *listing = NULL;
    HRESULT status = disassemble(given[0].data, given[0].size, 0, NULL, &listing);
    reply_with_blobs(status, NULL, listing);
}

/* DXC. MinGW has no dxcapi.h, so the methods that are called are declared here. Its blobs are laid out as ID3DBlob. */

static const GUID CLSID_DxcCompiler = {0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
static const GUID IID_IDxcCompiler3 = {0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}};
static const GUID IID_IDxcResult = {0x58346cda, 0xdde7, 0x4497, {0x94, 0x61, 0x6f, 0x87, 0xaf, 0x5e, 0x06, 0x59}};

typedef struct { String bytes; UINT encoding; } DxcBuffer;

typedef const struct DxcResultMethods {
    IUnknownVtbl unknown;
    HRESULT (*GetStatus)(void *self, HRESULT *status);
    HRESULT (*GetResult)(void *self, ID3DBlob **output);
    HRESULT (*GetErrorBuffer)(void *self, ID3DBlob **messages);
} *DxcResult;

typedef const struct DxcCompilerMethods {
    IUnknownVtbl unknown;
    HRESULT (*Compile)(void *self, const DxcBuffer *, WCHAR **arguments, UINT32, void *includes, REFIID, DxcResult **);
    HRESULT (*Disassemble)(void *self, const DxcBuffer *, REFIID, DxcResult **);
} *DxcCompiler;

static DxcCompiler *dxc(void)
{
    static DxcCompiler *compiler;
    if (!compiler) {
        import("dxil.dll", "DxcCreateInstance"); /* the validator, which the compiler looks for as it loads */
        HRESULT (*create)(REFCLSID, REFIID, DxcCompiler **) = import("dxcompiler.dll", "DxcCreateInstance");
        require(SUCCEEDED(create(&CLSID_DxcCompiler, &IID_IDxcCompiler3, &compiler)), "create DXC");
    }
    return compiler;
}

static void reply_with_result(HRESULT status, DxcResult *result)
{
    ID3DBlob *output = NULL, *messages = NULL;
    require(SUCCEEDED(status), "call DXC");
    (*result)->GetStatus(result, &status);
    (*result)->GetResult(result, &output);
    (*result)->GetErrorBuffer(result, &messages);
    IUnknown_Release((IUnknown *)result);
    reply_with_blobs(status, messages, output);
}

/* Source, then the arguments of a command line. */
static void dxc_compile(const String *given, uint32_t count)
{
    WCHAR *arguments[MAX_STRINGS];
    for (uint32_t i = 1; i < count; i++) {
        arguments[i] = calloc(given[i].size + 1, sizeof(WCHAR));
        MultiByteToWideChar(CP_UTF8, 0, given[i].data, given[i].size, arguments[i], given[i].size);
    }
    DxcCompiler *compiler = dxc();
    DxcBuffer source = {given[0], CP_UTF8};
    DxcResult *result = NULL;
    HRESULT status = (*compiler)->Compile(compiler, &source, arguments + 1, count - 1, NULL, &IID_IDxcResult, &result);
    for (uint32_t i = 1; i < count; i++) free(arguments[i]);
    reply_with_result(status, result);
}

/* Bytecode. */
static void dxc_disassemble(const String *given, uint32_t count)
{
    DxcCompiler *compiler = dxc();
    DxcResult *result = NULL;
    HRESULT status = (*compiler)->Disassemble(compiler, &(DxcBuffer){given[0], 0}, &IID_IDxcResult, &result);
    reply_with_result(status, result);
}

/* vkd3d-shader, which Wine carries in wined3d.dll. These are the structs and numbers of vkd3d_shader.h. */

enum { COMPILE_INFO = 0, INTERFACE_INFO = 1, SPIRV_TARGET_INFO = 4 };
enum { SOURCE_DXBC = 1, TARGET_SPIRV = 1, ENVIRONMENT_VULKAN = 2, LOG_WARNINGS = 2, BINDING_SIZE = 32 };
enum { EXTENSION_DEMOTE = 1, EXTENSION_DESCRIPTOR_INDEXING = 2, EXTENSION_STENCIL_EXPORT = 3 };
enum { OPTION_RAW_UAV_IS_STORAGE_BUFFER = 2, OPTION_TYPED_UAV_HAS_ANY_FORMAT = 5 };

typedef struct { const void *items; unsigned count; } List;
typedef struct { int type; const void *next; List bindings, push_constants, combined_samplers, counters; } InterfaceInfo;

typedef struct {
    int type;
    const void *next;
    const char *entry_point;
    int environment;
    List extensions;
    const void *parameters;
    unsigned parameter_count;
    _Bool dual_source_blending;
    List output_swizzles;
} SpirvTargetInfo;

typedef struct {
    int type;
    const void *next;
    String source;
    int source_type, target_type;
    const void *options;
    unsigned option_count;
    int log_level;
    const char *source_name;
} CompileInfo;

/* FXC's bytecode, and an array of vkd3d_shader_resource_binding. The module's entry point is `main`. */
static void translate(const String *given, uint32_t count)
{
    static const int extensions[] = {EXTENSION_DEMOTE, EXTENSION_DESCRIPTOR_INDEXING, EXTENSION_STENCIL_EXPORT};
    static const int options[][2] = {{OPTION_RAW_UAV_IS_STORAGE_BUFFER, 1}, {OPTION_TYPED_UAV_HAS_ANY_FORMAT, 1}};
    int (*compile)(const CompileInfo *, String *, char **) = import("wined3d.dll", "vkd3d_shader_compile");
    void (*free_code)(String *) = import("wined3d.dll", "vkd3d_shader_free_shader_code");
    void (*free_messages)(char *) = import("wined3d.dll", "vkd3d_shader_free_messages");

    SpirvTargetInfo target = {
        .type = SPIRV_TARGET_INFO, .environment = ENVIRONMENT_VULKAN, .extensions = {extensions, ARRAYSIZE(extensions)}};
    InterfaceInfo layout = {
        .type = INTERFACE_INFO, .next = &target, .bindings = {given[1].data, given[1].size / BINDING_SIZE}};
    CompileInfo info = {
        COMPILE_INFO, &layout, given[0], SOURCE_DXBC, TARGET_SPIRV, options, ARRAYSIZE(options), LOG_WARNINGS, "shader"};
    String code = {0};
    char *messages = NULL;
    int status = compile(&info, &code, &messages);
    reply(status >= 0, text(messages), code);
    free_code(&code);
    free_messages(messages);
}

/* The loop */

static const struct {
    const char *name;
    uint32_t least_count;
    void (*run)(const String *given, uint32_t count);
} commands[] = {
    {"fxc", 4, fxc_compile},
    {"fxc-disassemble", 1, fxc_disassemble},
    {"dxc", 1, dxc_compile},
    {"dxc-disassemble", 1, dxc_disassemble},
    {"translate", 2, translate},
};

static DWORD WINAPI serve(void *parameter)
{
    Request *request = parameter;
    size_t row = 0;
    while (row < ARRAYSIZE(commands) && strcmp(commands[row].name, request->strings[0].data)) row++;
    require(row < ARRAYSIZE(commands) && request->count > commands[row].least_count, "understand the request");
    commands[row].run(request->strings + 1, request->count - 1);
    for (uint32_t i = 0; i < request->count; i++) free((void *)request->strings[i].data);
    free(request);
    return 0;
}

static void receive(void *into, size_t size)
{
    if (fread(into, 1, size, stdin) != size) quit(EXIT_SUCCESS);
}

static Request *receive_request(void)
{
    Request *request = malloc(sizeof *request);
    receive(&request->count, sizeof request->count);
    require(request->count > 0 && request->count <= MAX_STRINGS, "understand the request");
    for (uint32_t i = 0; i < request->count; i++) {
        uint32_t size;
        receive(&size, sizeof size);
        char *data = calloc((size_t)size + 1, 1);
        receive(data, size);
        request->strings[i] = (String){data, size};
    }
    return request;
}

/* Wine would start a debugger, and wait for it. */
static LONG WINAPI on_crash(EXCEPTION_POINTERS *crash)
{
    fprintf(stderr, "exception 0x%08lX\n", crash->ExceptionRecord->ExceptionCode);
    fflush(stderr);
    quit(EXIT_CRASHED);
    return EXCEPTION_EXECUTE_HANDLER;
}

int main(void)
{
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    SetUnhandledExceptionFilter(on_crash);
    reply(1, text(NULL), text(NULL)); /* says that Wine has started */
    /* This thread only reads, so the process ends with its client even while a compiler hangs. */
    for (HANDLE worker = NULL;;) {
        Request *request = receive_request();
        if (worker) {
            WaitForSingleObject(worker, INFINITE);
            CloseHandle(worker);
        }
        worker = CreateThread(NULL, 0, serve, request, 0, NULL);
        require(worker != NULL, "start a thread");
    }
}
