#pragma once

#include <filesystem>

#include "footpoint/types.hpp"

namespace footpoint {

/// Throws InputError unless a picture may be written there. A slip must not cost a snapshot.
void require_picture_path(const std::filesystem::path& path);

/// Draws a snapshot or checkpoint, on this rank alone and a few planes at a time. Returns the file
/// that it wrote: `output` or, if that is empty, one beside `file`. Throws InputError.
std::filesystem::path plot_file(const std::filesystem::path& file, const Picture& picture,
                                std::filesystem::path output);

/// The same to a path that is known to be good. A slice beyond the file's cells takes the nearest.
void plot_snapshot(const std::filesystem::path& file, const Picture& picture,
                   const std::filesystem::path& output);

}  // namespace footpoint
