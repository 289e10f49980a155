#include "input/host_solids.hpp"

#include "input/input_field.hpp"
#include "input/io_thread.hpp"
#include "support/errors.hpp"

namespace footpoint {
namespace {

template <class Use>
void for_each_cell(const Deck& deck, const FileVariable& source, const Box& box, const Use& use) {
  run_io([&] {
    const Record& record = source.records.front();
    InputField(deck, source, record.file)
        .read<double>(record.index, box, [&](Index3 cell, std::span<double> row) {
          for (const double value : row) {
            use(cell, value);
            ++cell[0];
          }
        });
  });
}

}  // namespace

HostSolids::HostSolids(const Deck& deck, const Block& block)
    : deck_(deck), stored_(block.global_box()) {
  if (!deck.solid || !deck.solid->stored) return;
  const FileVariable& source = *deck.solid->stored;
  for_each_cell(deck, source, block.global_box(), [&](const Index3& cell, double value) {
    // A negative factor stands for a mask of the fluid.
    if (!(source.factor > 0 ? value <= 0 : value < 0)) stored_.set(cell);
  });
}

bool HostSolids::stated(const Index3& cell) const {
  if (!deck_.solid) return false;
  return deck_.solid->stored ? stored_[cell]
                             : deck_.solid->expression(event_at(deck_.grid, cell, 0)) > 0;
}

void read_block(const Deck& deck, const FileVariable& source, const Block& block,
                const HostSolids& solids, const HostField* host) {
  const Box box = block.global_box();
  for_each_cell(deck, source, box, [&](const Index3& cell, double value) {
    if (std::isnan(value) && !solids.contain(cell)) {
      throw InputError("'{}' has no data in {}; to put a value there, add `missing = 0` or another",
                       source.variable, deck.grid.describe(cell));
    }
    if (host == nullptr) return;
    host->visit([&]<class Real>(std::span<Real> values) {
      values[box.number_of(cell)] = std::isnan(value) ? 0 : static_cast<Real>(value);
    });
  });
}

}  // namespace footpoint
