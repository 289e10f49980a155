#pragma once

#include "deck/value.hpp"

namespace footpoint {

/// A deck while it is being read.
struct Draft {
  Deck deck;
  std::filesystem::path directory;  ///< of the deck, which input paths start from
  std::optional<std::filesystem::path> velocity_file;
  std::optional<std::int64_t> velocity_frame;

  TracerSpec& tracer() { return deck.tracers.back(); }
};

inline constexpr const char* required = "required";
inline constexpr const char* optional = "";

struct Key {
  const char* name;
  const char* fallback;  ///< a TOML value, `required` or `optional`
  const char* meaning;
  void (*read)(const Value&, Draft&);
  const char* rival =
      nullptr;  ///< if given, cancels this key's default; --set of this key removes it
};

struct Section {
  const char* name;
  std::vector<Key> keys;                          ///< read in this order
  void (*check)(const Value&, Draft&) = nullptr;  ///< rules that span keys
  /// If set, the section holds any number of named tables, and this starts each.
  void (*begin_named)(const Value&, const std::string& name, Draft&) = nullptr;
};

/// The one description of the deck, behind parsing, defaults, checks and the reference page.
const std::vector<Section>& schema();

}  // namespace footpoint
