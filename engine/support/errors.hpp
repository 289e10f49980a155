#pragma once

#include <format>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "footpoint/types.hpp"

namespace footpoint {

/// Something that the user gave is wrong. Any other exception is a failed run.
class InputError : public std::runtime_error {
 public:
  template <class... Args>
  explicit InputError(std::format_string<Args...> format, Args&&... args)
      : std::runtime_error(std::format(format, std::forward<Args>(args)...)) {}

  /// Adds overrides of the deck that would be a fair first guess at a remedy.
  InputError guessing(std::vector<std::string> overrides) && {
    guesses_ = std::move(overrides);
    return std::move(*this);
  }
  const std::vector<std::string>& guesses() const { return guesses_; }

 private:
  std::vector<std::string> guesses_;
};

/// Runs `work`, and starts the message of an InputError with the place in the deck that led to it.
template <class Work>
decltype(auto) at_origin(const std::string& origin, const Work& work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw InputError("{}: {}", origin, error.what()).guessing(error.guesses());
  }
}

class RunError : public std::runtime_error {
 public:
  template <class... Args>
  explicit RunError(std::format_string<Args...> format, Args&&... args)
      : std::runtime_error(std::format(format, std::forward<Args>(args)...)) {}
};

/// An error that every rank is known to be throwing, so that all can leave in good order.
class SharedError : public Error {
 public:
  SharedError(int status, const std::string& message) : Error(status, message, true) {}
};

inline int exit_status(const std::exception& error) {
  if (const auto* shared = dynamic_cast<const SharedError*>(&error)) return shared->status();
  return dynamic_cast<const InputError*>(&error) != nullptr ? exit_bad_input : exit_failure;
}

}  // namespace footpoint
