#pragma once

#include <filesystem>
#include <string>

namespace footpoint {

inline constexpr const char* temporary_suffix = ".partial";

/// The name under which `path` is written until it is whole.
std::filesystem::path temporary_for(const std::filesystem::path& path);

/// Syncs the temporary file of `path` to disk and gives it its name.
void publish(const std::filesystem::path& path);

/// Replaces `path`, so that a reader finds either all of the old text or all of the new.
void write_text_file(const std::filesystem::path& path, const std::string& text);

/// Likewise, with `text` added to what the file holds.
void extend_text_file(const std::filesystem::path& path, const std::string& text);

/// Owns a POSIX file descriptor.
class Descriptor {
 public:
  Descriptor(const std::filesystem::path& path, int flags);
  ~Descriptor();
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  int get() const { return descriptor_; }

 private:
  int descriptor_;
};

}  // namespace footpoint
