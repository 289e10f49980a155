#include <algorithm>
#include <cstdio>

#include "api/library.hpp"
#include "footpoint/engine.hpp"
#include "footpoint/footpoint.h"

struct footpoint_engine : footpoint::Engine {  // NOLINT(readability-identifier-naming)
  using Engine::Engine;
};

namespace footpoint {
namespace {

thread_local std::optional<Error> last_error;

template <class Work>
int status_of(const Work& work) {
  try {
    work();
    return 0;
  } catch (const Error& error) {
    return last_error.emplace(error).status();
  } catch (const std::exception& error) {
    return last_error.emplace(exit_failure, error.what(), false).status();
  }
}

template <class T>
T& given(T* pointer) {
  if (pointer == nullptr) throw Error(exit_bad_input, "an argument is null", false);
  return *pointer;
}

template <class View>
View view_of(const footpoint_array& array) {
  const Place place = array.on_device != 0 ? Place::device : Place::host;
  return array.is_double != 0
             ? View(static_cast<double*>(array.first), place, std::to_array(array.strides))
             : View(static_cast<float*>(array.first), place, std::to_array(array.strides));
}

}  // namespace
}  // namespace footpoint

using namespace footpoint;

int footpoint_create(MPI_Comm ranks, const char* deck, const int* first, const int* cells,
                     int device, footpoint_engine** engine) {
  return status_of([&] {
    given(engine) = nullptr;
    Setup setup{&given(deck)};
    if (first != nullptr || cells != nullptr) {
      Share& share = setup.share.emplace();
      std::copy_n(&given(first), 3, share.first.begin());
      std::copy_n(&given(cells), 3, share.cells.begin());
    }
    if (device != -1) setup.device = device;
    *engine = new footpoint_engine(ranks, setup);
  });
}

int footpoint_create_f(MPI_Fint ranks, const char* deck, const int* first, const int* cells,
                       int device, footpoint_engine** engine) {
  return footpoint_create(mpi_is_running() ? MPI_Comm_f2c(ranks) : MPI_COMM_NULL, deck, first,
                          cells, device, engine);
}

void footpoint_destroy(footpoint_engine* engine) { delete engine; }

int footpoint_step(footpoint_engine* engine, double dt, const footpoint_array* velocity,
                   const double* fastest) {
  return status_of([&] {
    const int dimensions = given(engine).dimensions();
    std::vector<Input> arrays;
    std::transform(&given(velocity), velocity + dimensions, std::back_inserter(arrays),
                   view_of<Input>);
    std::optional<std::array<double, 3>> bounds;
    if (fastest != nullptr) std::copy_n(fastest, dimensions, bounds.emplace().begin());
    engine->step(dt, arrays, bounds);
  });
}

int footpoint_read(footpoint_engine* engine, const char* tracer, const footpoint_array* values) {
  return status_of([&] { given(engine).read(&given(tracer), view_of<Output>(given(values))); });
}

int footpoint_write(footpoint_engine* engine, const char* tracer, const footpoint_array* values) {
  return status_of([&] { given(engine).write(&given(tracer), view_of<Input>(given(values))); });
}

int footpoint_summary(footpoint_engine* engine, const char* tracer, double* mass, double* minimum,
                      double* maximum) {
  return status_of([&] {
    const TracerSummary summary = given(engine).summary(&given(tracer));
    given(mass) = summary.mass;
    given(minimum) = summary.minimum;
    given(maximum) = summary.maximum;
  });
}

void footpoint_share(const footpoint_engine* engine, int first[3], int cells[3]) {
  const Share share = engine->share();
  std::ranges::copy(share.first, first);
  std::ranges::copy(share.cells, cells);
}

double footpoint_time(const footpoint_engine* engine) { return engine->time(); }

int footpoint_has_device(const footpoint_engine* engine) { return engine->has_device() ? 1 : 0; }

int footpoint_last_error(char* message, int capacity) {
  std::snprintf(message, std::max(0, capacity), "%s", last_error ? last_error->what() : "");
  return last_error && last_error->on_all_ranks() ? 1 : 0;
}
