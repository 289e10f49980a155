#pragma once

#include "transport/source_pace.hpp"
#include "velocity/velocity_model.hpp"

namespace footpoint {

/// A longer move is made in substeps. This keeps halos narrow, whatever the rank count.
inline constexpr double longest_move = 16;

/// Equal steps under one bound on the speed. The last is cut short to land on `end`.
struct Leg {
  double start = 0;
  double end = 0;
  double dt = 0;
  std::int64_t steps = 0;
  Vec3<double> speed;  ///< in cells per unit time

  double time_after(std::int64_t taken) const {
    return taken == steps ? end : start + static_cast<double>(taken) * dt;
  }
};

struct Step {
  double start = 0;
  double dt = 0;
  Vec3<double> speed;  ///< in cells per unit time, at a stored velocity of 1

  Vec3<double> settling;  ///< the fastest of any tracer
  double substep_move = longest_move;
  Vec3<double> fullest{1, 1, 1};  ///< no stored velocity is larger

  /// The longest move along an axis, in cells.
  double move(int axis) const { return (speed[axis] * fullest[axis] + settling[axis]) * dt; }
  double cfl() const { return greater(move(0), greater(move(1), move(2))); }
  std::int64_t substeps() const;
  /// The move back in time, in cells, at a stored velocity of 1.
  Vec3<double> travel() const { return {-speed[0] * dt, -speed[1] * dt, -speed[2] * dt}; }
};

/// Where a run stands. With the deck, it fixes every later step.
struct Clock {
  std::int64_t step = 0;
  std::int64_t passes = 0;  ///< advections so far, counting each substep
  double time = 0;
  Leg leg;
  std::int64_t taken = 0;  ///< of the leg's steps

  /// Starts a leg of one step.
  void start_single(double end, const Step& next);
  void advance(const Step& done);
};

/// Collective. Gives the peaks of the records of a series, which it may have to read.
using RecordPeaks = std::function<Peaks(const Span&)>;

/// Chooses steps from global quantities alone, so that no rank count or backend changes them.
class StepPlanner {
 public:
  StepPlanner(const Deck& deck, const VelocityModel& velocity);

  /// The next step towards `target`. Starts a new leg in `clock` when one is due.
  /// Throws on every rank if the velocity is not finite or too fast to follow.
  Step next(Clock& clock, double target, const RecordPeaks& records = {}) const;

  /// Likewise for a velocity that is known only step by step, by a bound on its `speed`. The step
  /// is at most `longest`, and needs no substeps.
  Step next_at_speed(Clock& clock, double target, const Vec3<double>& speed, double longest) const;

  /// A step whose length the caller has chosen. Throws on every rank if it would take too long.
  Step of_length(Clock& clock, double dt, const Vec3<double>& speed,
                 const Vec3<double>& fullest) const;

  /// The farthest that any point moves in one substep of the run, in cells.
  Vec3<double> reach() const;

 private:
  struct Window {
    double length;
    Peaks peaks;
  };

  Leg plan(const Clock& clock, double target, const RecordPeaks& records) const;
  Window first_step(const Clock& clock, double target, const Peaks& stored) const;
  double even_step(double length, double dt) const;
  Window extend(Window window, double start, double target) const;
  double move_limit() const;
  double top_speed(const Peaks& peaks) const;
  double step_for(const Peaks& peaks) const;
  void require_usable(const Peaks& peaks, const Clock& clock) const;

  const Deck& deck_;
  const TimeSpec& time_;
  const VelocityModel& velocity_;
  SourcePace sources_;
  Vec3<double> settling_;
  double substep_move_ = longest_move;
};

}  // namespace footpoint
