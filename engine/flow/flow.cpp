#include "flow/flow.hpp"

#include <format>

namespace footpoint {

Flow::Flow(const Domain& domain, const Deck& deck, HaloExchange& halo, const Solids& solids)
    : domain_(domain),
      deck_(deck),
      spec_(deck.flow.value()),
      halo_(halo),
      solids_(solids),
      boundaries_(domain, spec_, halo, solids),
      reductions_(domain, 3),
      projection_(reductions_, deck, solids),
      force_formulas_(domain, {spec_.force.begin(), spec_.force.end()}),
      sums_(3, ExactSums<CentreVelocity>(reductions_)),
      storage_(domain, field_count(deck)) {
  int taken = 0;
  const auto take = [&](int count) {
    return storage_.fields().slice(std::exchange(taken, taken + count), count);
  };
  for (Fields* vector : {&faces_, &centres_, &previous_}) *vector = take(domain.grid().dimensions);
  pressure_ = take(1);
  pressure_change_ = take(1);
  scratch_ = take(2);
  for (int axis = 0; axis < 3; ++axis) {
    if (!spec_.force[axis].is_zero()) force_[axis] = take(1);
  }
  domain.clear(storage_.fields());
}

int Flow::field_count(const Deck& deck) {
  const auto unforced = std::ranges::count_if(deck.flow.value().force, &Expression::is_zero);
  return 3 * deck.grid.dimensions + 4 + (3 - static_cast<int>(unforced));
}

std::int64_t Flow::values_needed(const Partition& partition, const Communicator& ranks,
                                 const Deck& deck) {
  return field_count(deck) * partition.layout.size +
         Multigrid::values_needed(partition, ranks, deck, Projection::spare_fields);
}

Fields Flow::stored(int n) const {
  const int count = faces_.count;
  if (n < 2 * count) return (n < count ? faces_ : previous_).slice(n % count);
  return n == 2 * count ? pressure_ : pressure_change_;
}

void Flow::set_initial_velocity(const Load& load, const Fields& tracers) {
  const Fields on_faces = scratch_.slice(0);
  const Fields on_centres = scratch_.slice(1);
  for (int axis = 0; axis < faces_.count; ++axis) {
    FieldSpec initial = spec_.initial[axis];
    initial.expression = substituted(initial.expression, axis, -domain_.grid().spacing[axis] / 2);
    domain_.clear(scratch_);
    load(initial, initial.stored ? on_centres : on_faces);
    halo_.fill(on_centres, halo_.one_deep());
    // Values from a file lie on centres, and reach the faces as a force does.
    launch(Accelerate{.to = faces_.slice(axis),
                      .from = on_faces,
                      .pressure = pressure_,
                      .force = on_centres,
                      .solids = solids_,
                      .axis = axis,
                      .duration = 1});
    evaluate_force(axis, 0, tracers);
  }
  // The first pass may remove most of the speed that the tolerance refers to, so there are two.
  const auto project_start = [&] {
    for (int axis = 0; axis < faces_.count; ++axis)
      boundaries_.fill(faces_.slice(axis), axis, {.depth = 1});
    projection_.measure(faces_);
    return projection_.remove_divergence(faces_, "at the start", {});
  };
  state_ = {.iterations = project_start()};
  project_start();
  centre(0);
  std::swap(centres_, previous_);
  centre(0);
  state_.peak_speed = sizes_.speed;
}

void Flow::rewind(const Load& load, const Fields& tracers) {
  set_initial_velocity(load, tracers);
  domain_.clear(pressure_change_);
  state_.longest_step = first_step(deck_, resolving_step_, speed_);
}

void Flow::resume(const FlowState& state, double time, const Fields& tracers) {
  state_ = state;
  for (int axis = 0; axis < faces_.count; ++axis) evaluate_force(axis, time, tracers);
  halo_.fill(pressure_, halo_.one_deep());
  halo_.fill(previous_);
  centre(time);
}

VelocitySource Flow::velocity(double ahead) const {
  VelocitySource source{.solids = solids_};
  for (int axis = 0; axis < faces_.count; ++axis) source.stored[axis] = centres_.slice(axis);
  if (ahead > 0 && state_.dt > 0) {
    source.to_next_record = (previous_.first - centres_.first) * domain_.layout.size;
    source.blend = -ahead / state_.dt;
  }
  return source;
}

void Flow::advance(const Step& step) {
  const double implicit = implicit_share(step.dt);
  const Viscosity viscosity(domain_, spec_, solids_, step.dt, implicit);
  for (int axis = 0; axis < faces_.count; ++axis) predict(axis, step, implicit, viscosity);
  project(step, implicit);
  std::swap(centres_, previous_);
  centre(step.end);
  resolving_step_ = record_step(state_, deck_, step.dt, sizes_, buoyancy_frequency());
}

/// θ, the share of the acceleration that acts on arrival.
double Flow::implicit_share(double dt) const {
  if (state_.dt == 0) return 1;  // backward Euler smooths a sudden start
  // Tracers move with an extrapolated velocity, so a wave that they drive would grow by (ω dt)⁴ / 8
  // a step. An excess of θ damps it by (ω dt)² / 2 times as much.
  const double turn =
      spec_.is_driven_by_tracers() && sizes_.speed > 0 ? sizes_.change / sizes_.speed : 0;
  return std::min(
      1.0, Viscosity::least_implicit_share(domain_.grid(), spec_.viscosity * dt) + turn * turn / 2);
}

void Flow::evaluate_force(int axis, double time, const Fields& tracers) {
  if (force_[axis].data == nullptr) return;
  launch(EvaluateForce{force_formulas_.at(time)[axis], tracers, force_[axis], faces_.count});
  halo_.fill(force_[axis], halo_.one_deep());
}

void Flow::predict(int axis, const Step& step, double implicit, const Viscosity& viscosity) {
  const Fields velocity = faces_.slice(axis);
  const Fields leaving = scratch_.slice(0);
  const Fields arriving = scratch_.slice(1);
  const auto accelerate = [&](const Fields& from, const Fields& to, double share,
                              const Vec3<double>& spread) {
    launch(Accelerate{.to = to,
                      .from = from,
                      .pressure = pressure_,
                      .force = force_[axis],
                      .solids = solids_,
                      .axis = axis,
                      .duration = share * step.dt,
                      .per_length = 1 / domain_.grid().spacing[axis],
                      .spread = spread});
  };
  accelerate(velocity, leaving, 1 - implicit, viscosity.explicit_spread());
  boundaries_.fill(leaving, axis,
                   {.time = step.start + (1 - implicit) * step.dt, .is_carried = true});
  launch(Advect{
      .from = leaving,
      .to = arriving,
      .motion = {.travel = scaled(speed_, {-step.dt, -step.dt, -step.dt}),
                 .refinement = {.stagger = axis}},
      .scheme = {.points = deck_.scheme.points, .stages = deck_.scheme.stages, .limiter = false},
      .dimensions = faces_.count});
  evaluate_force(axis, step.end, step.tracers);
  accelerate(arriving, viscosity.acts() ? leaving : velocity, implicit, {});
  viscosity.solve(leaving, velocity, arriving, axis, boundaries_, step.end);
  boundaries_.fill(velocity, axis,
                   {.time = step.end, .depth = 1, .pressure = pressure_, .duration = step.dt});
}

/// p' = p + h φ / dt - θ ν div u. The last pressure has already acted, so it is the warm start.
void Flow::project(const Step& step, double implicit) {
  const double finest = domain_.grid().finest_spacing();
  const Fields& convergence = projection_.measure(faces_);
  const Box projected = boundaries_.projected_cells();
  domain_.backend.launch(Combine{.to = pressure_change_,
                                 .weight = implicit * spec_.viscosity / finest,
                                 .second = convergence},
                         projected);
  domain_.layout.interior().for_each_around(projected, [&](const Box& box) {
    domain_.backend.launch(Combine{.to = pressure_change_}, box);
  });
  state_.iterations = projection_.remove_divergence(faces_, std::format("at step {}", step.number),
                                                    step.iterations);
  if (state_.iterations > 0)
    launch(Combine{.to = pressure_change_,
                   .first = pressure_change_,
                   .weight = finest / step.dt,
                   .second = projection_.potential()});
  launch(Combine{.to = pressure_, .first = pressure_, .second = pressure_change_});
  halo_.fill(pressure_, halo_.one_deep());
}

void Flow::centre(double time) {
  for (int axis = 0; axis < faces_.count; ++axis) {
    boundaries_.fill(faces_.slice(axis), axis, {.time = time, .depth = 2});
    sums_[axis].start({faces_.slice(axis), centres_.slice(axis), previous_.slice(axis), solids_,
                       axis, most_step_growth / 2},
                      domain_.layout.interior());
  }
  reductions_.finish();
  halo_.fill(centres_);
  FlowSizes squares;
  for (int axis = 0; axis < faces_.count; ++axis) {
    speed_[axis] = sums_[axis].largest(CentreVelocity::fastest) / domain_.grid().spacing[axis];
    squares.speed += sums_[axis].sum(CentreVelocity::squares);
    squares.change += sums_[axis].sum(CentreVelocity::changes);
  }
  const auto cells = static_cast<double>(domain_.grid().box().count());
  sizes_ = {std::sqrt(squares.speed / cells), std::sqrt(squares.change / cells)};
}

/// N² = |∂fₐ/∂xₐ| at its largest. Longer steps than 1 / N would stir up fluid that is at rest.
double Flow::buoyancy_frequency() {
  double square = 0;
  for (int axis = 0; spec_.is_driven_by_tracers() && axis < faces_.count; ++axis) {
    if (force_[axis].data == nullptr) continue;
    ExactSums<FindLargest> jump(reductions_);
    jump.run({force_[axis], solids_, axis}, domain_.layout.interior());
    square += jump.largest(0) / domain_.grid().spacing[axis];
  }
  return std::sqrt(square);
}

}  // namespace footpoint
