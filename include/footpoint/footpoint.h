#pragma once

// The C form of footpoint/engine.hpp, which describes each call. A call that returns a status gives
// 0, or else 1 for a failure and 2 for bad input.

#include <mpi.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)
// NOLINTBEGIN(readability-identifier-naming)

typedef struct footpoint_engine footpoint_engine;

typedef struct footpoint_array {
  void* first;
  int is_double;
  int on_device;
  int64_t strides[3];  ///< all 0 for a dense array
} footpoint_array;

/// `first` and `cells` hold three numbers each, or are both null. `device` may be -1.
int footpoint_create(MPI_Comm ranks, const char* deck, const int* first, const int* cells,
                     int device, footpoint_engine** engine);
/// The same for a communicator of Fortran's.
int footpoint_create_f(MPI_Fint ranks, const char* deck, const int* first, const int* cells,
                       int device, footpoint_engine** engine);
void footpoint_destroy(footpoint_engine* engine);

/// `velocity` has an entry for each axis. So has `fastest`, unless it is null.
int footpoint_step(footpoint_engine* engine, double dt, const footpoint_array* velocity,
                   const double* fastest);
int footpoint_read(footpoint_engine* engine, const char* tracer, const footpoint_array* values);
int footpoint_write(footpoint_engine* engine, const char* tracer, const footpoint_array* values);
int footpoint_summary(footpoint_engine* engine, const char* tracer, double* mass, double* minimum,
                      double* maximum);

void footpoint_share(const footpoint_engine* engine, int first[3], int cells[3]);
double footpoint_time(const footpoint_engine* engine);
int footpoint_has_device(const footpoint_engine* engine);

/// Copies this thread's last error, cut to fit and ended by a null. Returns whether all ranks had
/// it.
int footpoint_last_error(char* message, int capacity);

// NOLINTEND(readability-identifier-naming)
#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
