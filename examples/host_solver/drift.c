// Carries dye out of a channel, from C. The engine splits the grid.
#include <footpoint/footpoint.h>
#include <stdio.h>
#include <stdlib.h>

static void check(int status) {
  if (status == 0) return;
  char message[500];
  footpoint_last_error(message, sizeof message);
  fprintf(stderr, "%s\n", message);
  MPI_Abort(MPI_COMM_WORLD, status);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const char* deck =
      "grid = { cells = [40, 20], lower = [0, 0], upper = [2, 1] }\n"
      "tracers.dye.initial = 1\n";
  footpoint_engine* engine = nullptr;
  check(footpoint_create(MPI_COMM_WORLD, deck, nullptr, nullptr, -1, &engine));
  int first[3];
  int cells[3];
  footpoint_share(engine, first, cells);

  double* u = calloc(cells[0] * cells[1], sizeof(double));
  double* v = calloc(cells[0] * cells[1], sizeof(double));
  for (int n = 0; n < cells[0] * cells[1]; ++n) u[n] = 0.5;
  const footpoint_array velocity[] = {{.first = u, .is_double = true},
                                      {.first = v, .is_double = true}};
  for (int step = 0; step < 10; ++step) check(footpoint_step(engine, 0.1, velocity, nullptr));

  double mass = 0;
  double minimum = 0;
  double maximum = 0;
  check(footpoint_summary(engine, "dye", &mass, &minimum, &maximum));
  if (first[0] == 0 && first[1] == 0) printf("t = %.2f: mass %.4f\n", footpoint_time(engine), mass);
  footpoint_destroy(engine);
  free(u);
  free(v);
  MPI_Finalize();
}
