#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "domain/communicator.hpp"

namespace footpoint {

/// Collective. The text of a deck that carries dye through the velocity in `files`, which are paths
/// or globs. It is for saving as `path`. `overrides` settle what the files leave open.
std::string starter_deck(const Communicator& ranks, const std::vector<std::string>& files,
                         const std::filesystem::path& path, std::vector<std::string> overrides);

}  // namespace footpoint
