#include "io/output_directory.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <format>
#include <regex>

#include "support/errors.hpp"

namespace footpoint {
namespace {

namespace fs = std::filesystem;

constexpr const char* lock_name = ".footpoint.lock";

struct OwnFile {
  fs::path path;
  std::optional<std::int64_t> snapshot;  ///< that it is, or is a picture of
  std::optional<std::int64_t> checkpoint;
  bool partial = false;
};

std::vector<OwnFile> own_files(const fs::path& directory) {
  static const std::regex pattern(
      R"((?:snapshot_(\d{6})\.nc|checkpoint_(\d{9,15})\.h5|picture_[\w-]+_(\d{6})\.png|)"
      R"(series\.xmf|history\.csv|summary\.json))"
      // A killed Open MPI leaves files of its own beside a partial one.
      R"((\.partial(?:-\d+-\d+\.lock|\.locktest\.\d+)?)?)");
  std::vector<OwnFile> files;
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(directory, missing)) {
    const std::string name = entry.path().filename();
    std::smatch parts;
    if (!std::regex_match(name, parts, pattern)) continue;
    const auto number = [&](int group) -> std::optional<std::int64_t> {
      if (!parts[group].matched) return std::nullopt;
      return std::stoll(parts[group]);
    };
    files.push_back({entry.path(), number(parts[1].matched ? 1 : 3), number(2), parts[4].matched});
  }
  return files;
}

}  // namespace

std::string snapshot_name(std::size_t index) { return std::format("snapshot_{:06}.nc", index); }

std::string picture_name(const std::string& name, std::size_t index) {
  return std::format("picture_{}_{:06}.png", name, index);
}

std::string checkpoint_name(std::int64_t step) { return std::format("checkpoint_{:09}.h5", step); }

OutputDirectory::OutputDirectory(fs::path path) : path_(std::move(path)) {}

bool OutputDirectory::holds_results() const {
  const std::vector<OwnFile> files = own_files(path_);
  return std::ranges::any_of(files, [](const OwnFile& file) { return !file.partial; });
}

bool OutputDirectory::owns(const fs::path& file) const {
  const std::vector<OwnFile> files = own_files(path_);
  return std::ranges::any_of(files, [&](const OwnFile& own) {
    std::error_code missing;
    return fs::equivalent(own.path, file, missing);
  });
}

std::vector<std::int64_t> OutputDirectory::checkpoint_steps() const {
  std::vector<std::int64_t> steps;
  for (const OwnFile& file : own_files(path_)) {
    if (file.checkpoint && !file.partial) steps.push_back(*file.checkpoint);
  }
  std::ranges::sort(steps, std::greater());
  return steps;
}

OutputDirectory::~OutputDirectory() {
  std::error_code ignored;
  if (lock_) fs::remove(path_ / lock_name, ignored);
}

bool OutputDirectory::take_stop_request() const {
  std::error_code absent;
  return fs::remove(path_ / stop_name, absent);
}

bool OutputDirectory::claim() {
  if (lock_) return locked_;
  std::error_code error;
  fs::create_directories(path_, error);
  if (error || access(path_.c_str(), W_OK | X_OK) != 0) {
    throw InputError("cannot write to the output directory {}: {}", path_.string(),
                     error ? error.message() : std::strerror(errno));
  }
  // The kernel drops this lock when the process ends, however it ends. NFS locks only plain files.
  const fs::path file = path_ / lock_name;
  struct stat status{};
  do {
    locked_ = flock(lock_.emplace(file, O_RDWR | O_CREAT).get(), LOCK_EX | LOCK_NB) == 0;
    if (!locked_ && errno == EWOULDBLOCK) {
      lock_.reset();
      throw InputError("another run is writing to {}", path_.string());
    }
    // The run before may have removed the file in between.
  } while (fstat(lock_->get(), &status) == 0 && status.st_nlink == 0);
  return locked_;
}

void OutputDirectory::remove_results() const {
  // Checkpoints go first: none may outlive the snapshots that it counts on.
  keep_newest_checkpoints(0);
  for (const OwnFile& file : own_files(path_)) fs::remove(file.path);
}

void OutputDirectory::remove_after(std::int64_t step, std::size_t snapshots) const {
  for (const OwnFile& file : own_files(path_)) {
    if (file.partial || file.path.filename() == summary_name || file.checkpoint > step ||
        file.snapshot >= static_cast<std::int64_t>(snapshots)) {
      fs::remove(file.path);
    }
  }
}

void OutputDirectory::keep_newest_checkpoints(std::size_t count) const {
  const std::vector<std::int64_t> steps = checkpoint_steps();
  for (std::size_t n = steps.size(); n > count; --n)
    fs::remove(path_ / checkpoint_name(steps[n - 1]));
}

}  // namespace footpoint
