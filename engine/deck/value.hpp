#pragma once

#include <toml++/toml.h>

#include <map>
#include <string>
#include <vector>

#include "deck/deck.hpp"
#include "support/text.hpp"

namespace footpoint {

class Constants;

/// One value of a deck. Its accessors check type and range, and fail with the file, line and key.
class Value {
 public:
  Value(const toml::node& node, std::string key, Constants& constants)
      : node_(&node), key_(std::move(key)), constants_(&constants) {}

  const std::string& key() const { return key_; }
  /// "deck.toml:7: time.end"
  std::string origin() const;
  [[noreturn]] void fail(const std::string& message) const;
  [[noreturn]] void expected(const std::string& what) const;

  bool is_table() const { return node_->is_table(); }
  bool is_boolean() const { return node_->is_boolean(); }
  bool is_array() const { return node_->is_array(); }
  bool is_text() const { return node_->is_string(); }
  /// Whether this is `word` in quotes, and no constant has that name.
  bool is_word(const std::string& word) const;

  bool boolean() const;
  std::string text() const;
  std::string nonempty_text() const;
  std::int64_t integer(std::int64_t least, std::int64_t most = largest<std::int64_t>) const;
  /// A finite number, or an expression of constants.
  double real() const;
  double positive() const;
  double nonnegative() const;
  Expression expression(std::string_view variables, std::vector<std::string> tracers = {}) const;

  template <class T>
  T choice(const std::vector<std::pair<std::string, T>>& choices) const {
    const std::string given = text();
    std::vector<std::string> names;
    for (const auto& [name, meaning] : choices) {
      if (name == given) return meaning;
      names.push_back(name);
    }
    fail("unknown value '" + given + "'; " + suggestion(given, names));
  }

  std::vector<Value> list() const;
  /// The items of a list, or else `copies` of this one value.
  std::vector<Value> list_or_copies(int copies) const;
  /// [low, high], or one value for both. `one` names such a value, for the message.
  std::array<Value, 2> ends(const char* one) const;

  /// The keys of a table, in the order of the deck.
  std::vector<std::string> keys() const;
  void allow_only(const std::vector<std::string>& allowed) const;
  std::optional<Value> find(const std::string& key) const;
  Value at(const std::string& key) const;

 private:
  const toml::table& table() const;

  const toml::node* node_;
  std::string key_;
  Constants* constants_;
};

/// The [constants] table. Constants may use one another, in any order.
class Constants {
 public:
  void define(const Value& table);
  Scope scope(std::string_view variables);
  bool has(const std::string& name) const { return definitions_.contains(name); }

 private:
  double value_of(const std::string& name);

  std::map<std::string, Value> definitions_;
  std::map<std::string, double> values_;
  std::vector<std::string> evaluating_;
};

}  // namespace footpoint
