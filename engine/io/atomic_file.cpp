#include "io/atomic_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstring>
#include <fstream>

#include "support/errors.hpp"

namespace footpoint {
namespace {

namespace fs = std::filesystem;

void sync_to_disk(const fs::path& path) {
  // EINVAL: this file system does not sync this kind of file.
  if (fsync(Descriptor(path, O_RDONLY).get()) != 0 && errno != EINVAL) {
    throw RunError("cannot write {}: {}", path.string(), std::strerror(errno));
  }
}

void write_after(std::istream* earlier, const fs::path& path, const std::string& text) {
  std::ofstream file(temporary_for(path), std::ios::binary);
  if (earlier != nullptr) file << earlier->rdbuf();
  file << text;
  file.close();
  if (!file) {
    const int cause = errno;
    std::error_code ignored;
    fs::remove(temporary_for(path), ignored);
    throw RunError("cannot write {}: {}", path.string(), std::strerror(cause));
  }
  publish(path);
}

}  // namespace

Descriptor::Descriptor(const fs::path& path, int flags)
    : descriptor_(open(path.c_str(), flags | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) throw RunError("cannot open {}: {}", path.string(), std::strerror(errno));
}

Descriptor::~Descriptor() { close(descriptor_); }

fs::path temporary_for(const fs::path& path) { return path.string() + temporary_suffix; }

void publish(const fs::path& path) {
  sync_to_disk(temporary_for(path));
  fs::rename(temporary_for(path), path);
  sync_to_disk(fs::absolute(path).parent_path());
}

void write_text_file(const fs::path& path, const std::string& text) {
  write_after(nullptr, path, text);
}

void extend_text_file(const fs::path& path, const std::string& text) {
  std::ifstream earlier(path, std::ios::binary);
  write_after(earlier ? &earlier : nullptr, path, text);
}

}  // namespace footpoint
