/* The operating system's headers. Include this before any other. */
#ifndef STN_SYSTEM_H
#define STN_SYSTEM_H

#if defined(_WIN32)
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>
/* It defines these two as nothing, which in the drop-in would reach every file. */
#undef near
#undef far
#else
/* Strict C11 hides POSIX on these. The BSDs and macOS show more when nothing is asked for. */
#if (defined(__linux__) || defined(__wasm__)) && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE 1
#endif
#include <sys/stat.h>
#include <unistd.h>
#if defined(__wasm__) && !defined(__EMSCRIPTEN_PTHREADS__) && !defined(STANCE_NO_THREADS)
#define STANCE_NO_THREADS 1
#endif
#ifndef STANCE_NO_THREADS
#include <pthread.h>
#include <sched.h>
#endif
#endif

#endif
