
#include <algorithm>
#include <format>
#include <fstream>
#include <sstream>

#include "deck/retiming.hpp"
#include "deck/schema.hpp"
#include "support/errors.hpp"

namespace footpoint {
namespace {

toml::table parse_toml(const std::string& text, const std::string& source) {
  try {
    return toml::parse(text, source);
  } catch (const toml::parse_error& error) {
    throw InputError("{}:{}: not valid TOML in UTF-8: {}", source, error.source().begin.line,
                     error.description());
  }
}

/// Parses `key=value`. A value that is not TOML is text, so that the shell needs no inner quotes.
toml::table parse_override(const std::string& assignment) {
  const std::string source = "--set " + assignment;
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos) throw InputError("{}: expected key=value", source);
  try {
    return toml::parse(assignment, source);
  } catch (const toml::parse_error&) {
    std::ostringstream as_text;
    as_text << assignment.substr(0, equals + 1) << toml::value(assignment.substr(equals + 1));
    return parse_toml(as_text.str(), source);
  }
}

/// Moves `changes` into `target`. Nodes keep their source when moved, but not when copied.
void merge(toml::table& target, toml::table& changes) {
  for (auto&& [key, change] : changes) {
    toml::table* existing = target[key].as_table();
    if (existing != nullptr && change.is_table() && !change.as_table()->is_inline()) {
      merge(*existing, *change.as_table());
    } else {
      const std::string name(key.str());
      change.visit([&](auto& node) { target.insert_or_assign(name, std::move(node)); });
    }
  }
}

void apply_override(toml::table& deck, const std::string& assignment) {
  toml::table changes = parse_override(assignment);
  for (const Section& section : schema()) {
    toml::table* existing = deck[section.name].as_table();
    for (const Key& key : section.keys) {
      if (existing != nullptr && key.rival != nullptr && changes[section.name][key.name]) {
        existing->erase(key.rival);
      }
    }
  }
  merge(deck, changes);
}

/// Reads one table, fills in its defaults, and appends it to the resolved deck.
void read_table(const Section& section, toml::table& table, const Value& value,
                const std::string& heading, Draft& draft) {
  std::vector<std::string> names;
  names.reserve(section.keys.size());
  for (const Key& key : section.keys) names.emplace_back(key.name);
  value.allow_only(names);
  draft.deck.origins[value.key()] = value.origin();

  std::ostringstream resolved;
  resolved << "\n[" << heading << "]\n";
  for (const Key& key : section.keys) {
    const std::string fallback = key.fallback;
    if (!table.contains(key.name) && fallback != required) {
      if (fallback == optional || (key.rival != nullptr && table.contains(key.rival))) continue;
      table.insert(key.name, *toml::parse("value = " + fallback).get("value"));
    }
    draft.deck.origins[value.at(key.name).key()] = value.at(key.name).origin();
    key.read(value.at(key.name), draft);
    if (toml::table* nested = table[key.name].as_table()) nested->is_inline(true);
    resolved << key.name << " = " << table[key.name] << '\n';
  }
  if (section.check != nullptr) section.check(value, draft);
  draft.deck.resolved += resolved.str();
}

/// A key as TOML spells it, in quotes if it needs them.
std::string spelled(const std::string& key) {
  const auto bare = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; };
  if (std::ranges::all_of(key, bare)) return key;
  std::ostringstream quoted;
  quoted << toml::value(key);
  return quoted.str();
}

void read_section(const Section& section, toml::table& root, const Value& deck, Draft& draft) {
  const bool needed =
      (section.check != nullptr && !section.may_be_absent) || section.begin_named != nullptr ||
      std::ranges::any_of(
          section.keys, [](const Key& key) { return std::string_view(key.fallback) == required; });
  if (!needed) root.insert(section.name, toml::table{});
  const Value value = deck.at(section.name);
  const std::vector<std::string> names = value.keys();
  toml::table& table = *root[section.name].as_table();
  if (section.begin_named == nullptr) return read_table(section, table, value, section.name, draft);

  if (names.empty()) value.fail(std::format("expected at least one [{}.NAME]", section.name));
  for (const std::string& name : names) {
    const Value entry = value.at(name);
    if (!entry.is_table()) entry.expected(std::format("a table headed [{}.NAME]", section.name));
    section.begin_named(entry, name, draft);
    read_table(section, *table[name].as_table(), entry,
               std::format("{}.{}", section.name, spelled(name)), draft);
  }
}

/// A host gives the velocity and the steps, and does the writing.
void adapt_to_host(toml::table& root, const Value& deck) {
  constexpr double never = 1e30;
  const auto refuse = [&](const std::optional<Value>& value, const char* reason) {
    if (value) value->fail(reason);
  };
  for (const char* table : {"velocity", "flow"})
    refuse(deck.find(table), "the host program gives the velocity");
  for (const char* table : {"output", "checkpoint", "pictures"})
    refuse(deck.find(table), "an embedded engine writes no files");
  for (const char* key : {"refine", "crop", "geometry"})
    refuse(deck.at("grid").find(key), "an embedded engine has the host's own cartesian cells");
  root.insert("time", toml::table{});
  for (const char* key : {"dt", "end"})
    refuse(deck.at("time").find(key), "the host program chooses the steps");
  root["time"].as_table()->insert("end", never);
}

}  // namespace

Deck parse_deck(const std::string& text, const std::filesystem::path& path,
                const std::vector<std::string>& overrides, bool is_hosted) {
  toml::table root = parse_toml(text, path.string());
  for (const std::string& assignment : overrides) apply_override(root, assignment);

  Constants constants;
  const Value deck(root, "", constants);
  std::vector<std::string> names{"constants"};
  for (const Section& section : schema()) names.emplace_back(section.name);
  deck.allow_only(names);

  Draft draft;
  draft.directory = path.parent_path();
  draft.deck.is_hosted = is_hosted;
  if (is_hosted) adapt_to_host(root, deck);
  if (const auto table = deck.find("constants")) {
    constants.define(*table);
    std::ostringstream resolved;
    resolved << "\n[constants]\n";
    for (const std::string& name : table->keys()) {
      resolved << name << " = " << root["constants"][name] << '\n';
    }
    draft.deck.resolved = resolved.str();
  }
  for (const char* path :
       {"velocity.file", "velocity.u.file", "velocity.v.file", "velocity.w.file"}) {
    draft.names_velocity_file |= static_cast<bool>(root.at_path(path));
  }
  if (!draft.names_velocity_file) deck.at("grid");
  const bool solves_flow = root.contains("flow");
  if (solves_flow && root.contains("velocity"))
    deck.at("flow").fail("give either [flow] or [velocity], not both");
  if (toml::table* time = root["time"].as_table();
      solves_flow && time != nullptr && !time->contains("dt"))
    time->insert("cfl", FlowSpec::usual_cfl);
  for (const Section& section : schema()) {
    const std::string_view name = section.name;
    const bool spared = solves_flow ? name == "velocity" || name == "tracers"
                                    : name == "flow" || (is_hosted && name == "velocity");
    if (root.contains(name) || !(spared || name == "pictures"))
      read_section(section, root, deck, draft);
  }
  if (!draft.names_velocity_file) {
    place_on_grid(draft.deck, stated_grid(draft.deck));
  }
  draft.deck.resolved.erase(0, 1);
  retime(draft.deck, draft.deck.time.start, draft.deck.time.direction());
  return draft.deck;
}

std::string read_deck_text(const std::filesystem::path& path) {
  constexpr std::size_t largest_deck = 1 << 20;
  std::ifstream file(path, std::ios::binary);
  std::string text(largest_deck + 1, '\0');
  file.read(text.data(), static_cast<std::streamsize>(text.size()));
  if (!file.is_open() || file.bad()) {
    throw InputError("cannot read the deck {}: {}", path.string(), describe_unreadable(path));
  }
  text.resize(file.gcount());
  if (text.size() > largest_deck) {
    throw InputError("{} is over 1 MiB, the limit for a deck", path.string());
  }
  return text;
}

}  // namespace footpoint
