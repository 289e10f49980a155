#pragma once

#include <string>

#include "support/errors.hpp"

namespace footpoint {

/// Runs `work`, and starts the message of an InputError with the place in the deck that led to it.
template <class Work>
auto at_origin(const std::string& origin, const Work& work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw InputError("{}: {}", origin, error.what()).guessing(error.guesses());
  }
}

}  // namespace footpoint
