#pragma once

#include "deck/deck.hpp"

namespace footpoint {

/// Names the variable of each component that the deck leaves to be found, and the component to take
/// from a vector. One that the files lack is left with no name. Throws InputError if several fit.
void discover_components(std::array<FieldSpec, 3>& velocity);

/// For messages: the variables in the first of these files that could be fields.
std::string list_fields(const FileVariable& source);

}  // namespace footpoint
