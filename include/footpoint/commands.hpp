#pragma once

#include <mpi.h>

#include <atomic>
#include <vector>

#include "footpoint/types.hpp"

// The commands of the program. Each is collective, and throws Error.

#pragma GCC visibility push(default)
namespace footpoint {

/// Who takes part in a command, and where its report goes.
struct Job {
  MPI_Comm ranks;
  Reporter& reporter;
};

struct DeckFile {
  std::string path;
  std::vector<std::string> overrides = {};  ///< each `key=value`
  std::string backend = {};                 ///< if not empty, in place of run.backend
};

/// Stops early, with a checkpoint, soon after `*stop` is above 0 on any rank. It may hold a signal.
void run(const Job& job, const DeckFile& deck, Start start = Start::fresh,
         const std::atomic<int>* stop = nullptr);

void check(const Job& job, const DeckFile& deck);

/// Returns whether it passed. Draws the difference to the PNG file `picture`, unless that is empty.
bool validate(const Job& job, const DeckFile& deck, const std::string& picture = {});

/// Writes a starter deck for velocity files. If its path is empty, it is named after them.
void init(const Job& job, const std::vector<std::string>& files, const DeckFile& deck,
          bool overwrite);

/// Returns whether two snapshots or checkpoints agree.
bool diff(const Job& job, const std::string& first, const std::string& second,
          double tolerance = 0);

/// Draws a snapshot or checkpoint to the PNG file `output`. If that is empty, it is named after
/// both.
void plot(const Job& job, const std::string& file, const Picture& picture,
          const std::string& output = {});

void list_backends(const Job& job);

/// A Markdown table.
std::string deck_keys();
std::string version();

}  // namespace footpoint
#pragma GCC visibility pop
