// The linear step by OpenVDB's VolumeAdvection, on one thread.
#include <openvdb/openvdb.h>
#include <openvdb/tools/VolumeAdvect.h>
#include <tbb/global_control.h>

#include "abc_step.hpp"

int main(int argc, char** argv) try {
  if (argc != 4) return 2;
  const AbcStep abc(argv);
  const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, 1);
  openvdb::initialize();
  openvdb::Vec3fGrid velocity;
  auto tracer = openvdb::FloatGrid::create();
  abc.for_each_cell(0, [&](int i, int j, int k) {
    velocity.tree().setValue({i, j, k}, openvdb::Vec3f(abc.velocity(i, j, k).data()));
    tracer->tree().setValue({i, j, k}, abc.tracer(i, j, k));
  });
  // Without a mask of the domain, each step would widen the tracer's grid.
  openvdb::BoolGrid domain;
  domain.topologyUnion(*tracer);

  openvdb::tools::VolumeAdvection<openvdb::Vec3fGrid> advection(velocity);
  advection.setIntegrator(openvdb::tools::Scheme::MID);
  advection.setLimiter(openvdb::tools::Scheme::NO_LIMITER);
  abc.run(
      [&] {
        tracer =
            advection.advect<openvdb::FloatGrid, openvdb::BoolGrid, openvdb::tools::BoxSampler>(
                *tracer, domain, 1);
      },
      [&](int i, int j, int k) { return tracer->tree().getValue({i, j, k}); });
} catch (const std::exception& error) {
  std::fprintf(stderr, "openvdb_step: %s\n", error.what());
  return 1;
}
