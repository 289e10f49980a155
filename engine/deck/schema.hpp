#pragma once

#include "deck/value.hpp"

namespace footpoint {

/// A deck while it is being read.
struct Draft {
  Deck deck;
  std::filesystem::path directory;  ///< of the deck, which input paths start from
  int dimensions = 0;               ///< 0 where only the velocity's files can tell
  bool names_velocity_file = false;

  TracerSpec& tracer() { return deck.tracers.back(); }
};

inline constexpr const char* required = "required";
inline constexpr const char* optional = "";

struct Key {
  const char* name;
  const char* fallback;  ///< a TOML value, `required` or `optional`
  const char* meaning;
  void (*read)(const Value&, Draft&);
  /// If given, cancels this key's default; --set of this key removes it.
  const char* rival = nullptr;
};

struct Section {
  const char* name;
  std::vector<Key> keys;                          ///< read in this order
  void (*check)(const Value&, Draft&) = nullptr;  ///< rules that span keys
  /// If set, the section holds any number of named tables, and this starts each.
  void (*begin_named)(const Value&, const std::string& name, Draft&) = nullptr;
  bool may_be_absent = false;  ///< even though it has a check
};

Section grid_section();
Section velocity_section();
Section flow_section();
Section pictures_section();

/// What is wrong with the size of a grid; empty if nothing is.
std::string size_fault(const Index3& cells);

std::array<std::optional<GridSpec::Crop>, 3> read_crop(const Value& value, const Draft& draft);
/// A whole number for each axis, or one for the first few.
Index3 read_factors(const Value& value, int axes_of_one_number, int most);
/// The names of the axes, or of the components, that the grid has or may have.
std::vector<std::string> letters_for(const Draft& draft, std::string_view letters);
Expression read_expression(const Value& value, const Draft& draft,
                           std::vector<std::string> tracers = {});
/// An expression, or a table that names a variable. It takes what it leaves out from `usual`.
FieldSpec read_field(const Value& value, const Draft& draft, FileVariable usual = {});

/// The one description of the deck, behind parsing, defaults, checks and the reference page.
const std::vector<Section>& schema();

}  // namespace footpoint
