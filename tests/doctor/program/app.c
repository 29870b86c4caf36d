/* Counts to 37 with a kernel, and writes the number to the file `result`. Macros make it go wrong. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

typedef void *object;
int clGetPlatformIDs(unsigned, object *, unsigned *);
int clGetDeviceIDs(object, unsigned long, unsigned, object *, unsigned *);
int clGetDeviceInfo(object, unsigned, size_t, void *, size_t *);
object clCreateContext(void *, unsigned, object *, void *, void *, int *);
object clCreateContextFromType(void *, unsigned long, void *, void *, int *);
object clCreateCommandQueue(object, object, unsigned long, int *);
object clCreateProgramWithSource(object, unsigned, const char **, size_t *, int *);
int clBuildProgram(object, unsigned, object *, const char *, void *, void *);
object clCreateKernel(object, const char *, int *);
object clCreateBuffer(object, unsigned long, size_t, void *, int *);
int clSetKernelArg(object, unsigned, size_t, void *);
int clEnqueueNDRangeKernel(object, object, unsigned, size_t *, size_t *, size_t *, unsigned, void *, void *);
int clEnqueueReadBuffer(object, object, unsigned, size_t, size_t, void *, unsigned, void *, void *);

#ifndef CALL
#define CALL(function) function
#endif
#define BY_NAME(function) ((__typeof__(function) *)dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), #function))
#define AS_NEXT(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

/* Statements that run at these points. */
#ifndef FIRST
#define FIRST
#endif
#ifndef WITH_DEVICE
#define WITH_DEVICE
#endif
#ifndef WITH_PROGRAM
#define WITH_PROGRAM
#endif
#ifndef LAST
#define LAST
#endif

#ifndef TYPE
#define TYPE 0xFFFFFFFF
#endif
#ifndef GROUP
#define GROUP 1
#endif
#ifndef OPTIONS
#define OPTIONS "-DSTEP=1"
#endif

void *count(void *unused) {
    const char *source = "kernel void count_up(global int *sum) { *sum += STEP; }";
    object platform, device;
    unsigned long memory;
    size_t group = GROUP;
    int sum = 0;

    if (CALL(clGetPlatformIDs)(1, &platform, 0) || CALL(clGetDeviceIDs)(platform, TYPE, 1, &device, 0))
        return 0;
    CALL(clGetDeviceInfo)(device, 0x7777, sizeof memory, &memory, 0);
    CALL(clGetDeviceInfo)(device, 0x101F, sizeof memory, &memory, 0);
    WITH_DEVICE;
    object context = CALL(clCreateContext)(0, 1, &device, 0, 0, 0);
    if (!context)
        return 0;
    object queue = CALL(clCreateCommandQueue)(context, device, 0, 0);
    object program = CALL(clCreateProgramWithSource)(context, 1, &source, 0, 0);
    WITH_PROGRAM;
    if (CALL(clBuildProgram)(program, 0, 0, OPTIONS, 0, 0))
        return 0;
    object kernel = CALL(clCreateKernel)(program, "count_up", 0);
    object buffer = CALL(clCreateBuffer)(context, 1 << 5, sizeof sum, &sum, 0);
    CALL(clSetKernelArg)(kernel, 0, sizeof buffer, &buffer);
    for (int launch = 0; launch < 37; launch++)
        if (CALL(clEnqueueNDRangeKernel)(queue, kernel, 1, 0, &group, &group, 0, 0, 0))
            return 0;
    CALL(clEnqueueReadBuffer)(queue, buffer, 1, 0, sizeof sum, &sum, 0, 0, 0);

    FILE *result = fopen("result", "w");
    fprintf(result, "%d", sum);
    fclose(result);
    return 0;
}

int main(void) {
    FIRST;
    count(0);
    LAST;
    return 0;
}
