// The compiled build's `shaderlang.stack`. `stack.py` says what its functions do.
//
// The stack is switched within the caller's thread. A thread with a large stack would not do: signals reach only the
// main thread, a process with threads cannot fork its workers, and Python 3.12 and 3.13 bound the calls through C by
// a count, whatever the size of the stack.

#define _XOPEN_SOURCE 700
#define _DARWIN_C_SOURCE
#include <Python.h>

#include <sys/mman.h>
#include <sys/resource.h>
#include <ucontext.h>

#define MEBIBYTE ((size_t)1 << 20)
// Address space only: a page takes memory once it is touched.
#define RESERVED (8192 * MEBIBYTE)
// What stays in memory between calls, and what is kept out of bounds at the far end.
#define WARM MEBIBYTE
#define GUARD MEBIBYTE

// About as many frames as the interpreter is allowed in the pure build.
#ifdef __OPTIMIZE__
#define ALLOWED (96 * MEBIBYTE)
#else
#define ALLOWED (384 * MEBIBYTE)
#endif

typedef struct {
    char *bottom;
    size_t size;
} Stack;

typedef struct {
    Stack stack;
    PyObject *function, *arguments, *keywords, *result;
} Call;

static _Thread_local Call *running;
// The stack of the latest call, for the next. The GIL guards it.
static Stack spare;

// A process with limited memory keeps most of it for the heap.
static size_t within_limit(size_t size, int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 ? Py_MIN(size, limit.rlim_cur / 3 / MEBIBYTE * MEBIBYTE) : size;
}

static Stack take_stack(void) {
    Stack stack = spare;
    spare.bottom = NULL;
    if (stack.bottom) return stack;
    // A system that does not overcommit may grant less.
    for (stack.size = within_limit(within_limit(RESERVED, RLIMIT_AS), RLIMIT_DATA); stack.size > GUARD + 2 * WARM;
         stack.size = stack.size / 2 / MEBIBYTE * MEBIBYTE) {
        stack.bottom = mmap(NULL, stack.size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0);
        if (stack.bottom != MAP_FAILED) {
            mprotect(stack.bottom, GUARD, PROT_NONE);
#ifdef MADV_NOHUGEPAGE
            madvise(stack.bottom, stack.size, MADV_NOHUGEPAGE);
#endif
            return stack;
        }
    }
    return (Stack){NULL, 0};
}

static void give_back(Stack stack) {
    if (spare.bottom) {
        munmap(stack.bottom, stack.size);
        return;
    }
    // Few calls go deep, and the others should not pay for a system call.
    static const char untouched[2048];
    size_t cold = stack.size - WARM;
    if (memcmp(stack.bottom + cold - sizeof untouched, untouched, sizeof untouched) != 0)
        madvise(stack.bottom, cold, MADV_DONTNEED);
    spare = stack;
}

static void run(void) {
    Call *call = running;
#if PY_VERSION_HEX >= 0x030E0000
    PyUnstable_ThreadState_SetStackProtection(PyThreadState_Get(), call->stack.bottom + GUARD, call->stack.size - GUARD);
#elif PY_VERSION_HEX >= 0x030C0000
    int remaining = PyThreadState_Get()->c_recursion_remaining;
    PyThreadState_Get()->c_recursion_remaining = Py_MAX(remaining, Py_GetRecursionLimit());
#endif
    call->result = PyObject_Call(call->function, call->arguments, call->keywords);
#if PY_VERSION_HEX >= 0x030E0000
    PyUnstable_ThreadState_ResetStackProtection(PyThreadState_Get());
#elif PY_VERSION_HEX >= 0x030C0000
    PyThreadState_Get()->c_recursion_remaining = remaining;
#endif
}

static PyObject *call(PyObject *module, PyObject *given) {
    Call call = {0};
    if (!PyArg_ParseTuple(given, "OO!O!", &call.function, &PyTuple_Type, &call.arguments, &PyDict_Type, &call.keywords))
        return NULL;
    if (running) return PyObject_Call(call.function, call.arguments, call.keywords);

    ucontext_t caller, callee;
    if (getcontext(&callee) != 0) return PyErr_SetFromErrno(PyExc_OSError);
    call.stack = take_stack();
    if (!call.stack.bottom) return PyErr_NoMemory();
    callee.uc_stack.ss_sp = call.stack.bottom;
    callee.uc_stack.ss_size = call.stack.size;
    callee.uc_link = &caller;
    makecontext(&callee, run, 0);
    running = &call;
    if (swapcontext(&caller, &callee) != 0) PyErr_SetFromErrno(PyExc_OSError);
    running = NULL;
    give_back(call.stack);
    return call.result;
}

static PyObject *check(PyObject *module, PyObject *nothing) {
    if (PyErr_CheckSignals() != 0) return NULL;
    if (running) {
        size_t spent = running->stack.bottom + running->stack.size - (char *)__builtin_frame_address(0);
        if (spent > Py_MIN(ALLOWED, running->stack.size / 2))
            return PyErr_Format(PyExc_RecursionError, "maximum recursion depth exceeded");
    }
    Py_RETURN_NONE;
}

static PyMethodDef functions[] = {{"call", call, METH_VARARGS}, {"check", check, METH_NOARGS}, {NULL}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "shaderlang.stack", NULL, -1, functions};

PyMODINIT_FUNC PyInit_stack(void) {
    PyObject *module = PyModule_Create(&definition);
    if (module && PyModule_AddObjectRef(module, "IS_COMPILED", Py_True) != 0) Py_CLEAR(module);
    return module;
}
