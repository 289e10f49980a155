#include "deck/value.hpp"

#include <algorithm>
#include <format>
#include <sstream>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace footpoint {
namespace {

/// The part of `text` around `offset`, with a caret under it.
std::string excerpt(std::string text, std::size_t offset) {
  constexpr std::size_t context = 60;
  std::replace_if(
      text.begin(), text.end(), [](char c) { return c == '\n' || c == '\r' || c == '\t'; }, ' ');
  const std::size_t start = offset > context ? offset - context : 0;
  return std::format("\n    {}\n    {}^", text.substr(start, 2 * context),
                     std::string(offset - start, ' '));
}

bool is_override(const toml::node& node) {
  return node.source().path && node.source().path->starts_with("--");
}

}  // namespace

std::string Value::origin() const {
  const toml::source_region& source = node_->source();
  if (!source.path) return key_;
  const std::string place =
      is_override(*node_) ? *source.path : std::format("{}:{}", *source.path, source.begin.line);
  return key_.empty() ? *source.path : std::format("{}: {}", place, key_);
}

void Value::fail(const std::string& message) const {
  throw InputError("{}: {}", origin(), message);
}

void Value::expected(const std::string& what) const {
  std::ostringstream given;
  if (is_table() || is_array()) {
    given << (is_table() ? "a table" : "a list");
  } else {
    given << toml::node_view(node_);
  }
  fail(std::format("expected {}, not {}", what, given.str()));
}

bool Value::is_word(const std::string& word) const {
  return node_->value_exact<std::string>() == word && !constants_->has(word);
}

bool Value::boolean() const {
  if (!node_->is_boolean()) expected("true or false");
  return node_->as_boolean()->get();
}

std::string Value::text() const {
  if (is_override(*node_) && !node_->is_string() && !is_table() && !is_array()) {
    const std::string& assignment = *node_->source().path;  // as in --set output.directory=2027
    return assignment.substr(assignment.find('=') + 1);
  }
  if (!node_->is_string()) expected("text in quotes");
  const std::string& text = node_->as_string()->get();
  if (std::ranges::any_of(text, [](unsigned char c) { return c < ' '; })) {
    fail("this text holds a control character; write a backslash as \\\\, or use / in a path");
  }
  return text;
}

std::string Value::nonempty_text() const {
  std::string given = text();
  if (given.empty()) fail("this must not be empty");
  return given;
}

std::int64_t Value::integer(std::int64_t least, std::int64_t most) const {
  constexpr double exact_limit = 9e15;
  if (!node_->is_number() && !node_->is_string()) expected("a whole number");
  const double value = real();
  if (value != std::floor(value)) expected("a whole number");
  if (value < static_cast<double>(least)) expected(std::format("at least {}", least));
  const double ceiling = std::min(exact_limit, static_cast<double>(most));
  if (value > ceiling) expected(std::format("at most {:.0f}", ceiling));
  return static_cast<std::int64_t>(value);
}

double Value::real() const { return expression("")(Event{}); }

double Value::positive() const {
  const double value = real();
  if (value <= 0) expected("a number greater than 0");
  return value;
}

double Value::nonnegative() const {
  const double value = real();
  if (value < 0) expected("0 or more");
  return value;
}

Expression Value::expression(std::string_view variables, std::vector<std::string> tracers) const {
  Expression result;
  if (const auto* whole = node_->as_integer()) {
    result = Expression(static_cast<double>(whole->get()));
  } else if (const auto* number = node_->as_floating_point()) {
    result = Expression(number->get());
  } else if (const auto* text = node_->as_string()) {
    Scope scope = constants_->scope(variables);
    scope.tracers = std::move(tracers);
    try {
      result = parse_expression(text->get(), scope);
    } catch (const ExpressionError& error) {
      fail(error.what() + excerpt(text->get(), error.offset()));
    }
  } else {
    expected("a number, or an expression in quotes");
  }
  if (!std::isfinite(result.constant().value_or(0))) expected("a finite value");
  return result;
}

std::vector<Value> Value::list() const {
  if (!is_array()) expected("a list in square brackets");
  std::vector<Value> items;
  for (const toml::node& item : *node_->as_array()) items.emplace_back(item, key_, *constants_);
  return items;
}

std::vector<Value> Value::list_or_copies(int copies) const {
  return is_array() ? list() : std::vector(copies, *this);
}

std::array<Value, 2> Value::ends(const char* one) const {
  const std::vector<Value> items = list_or_copies(2);
  if (items.size() != 2) fail(std::format("expected one {}, or [low, high]", one));
  return {items[0], items[1]};
}

const toml::table& Value::table() const {
  if (!is_table()) expected("a table");
  return *node_->as_table();
}

std::vector<std::string> Value::keys() const {
  std::vector<std::string> keys;
  for (const auto& [key, value] : table()) keys.emplace_back(key.str());
  const auto place = [&](const std::string& key) {
    // A key keeps its place when --set replaces its value. Keys that --set adds come last.
    const toml::source_region& source = table().find(key)->first.source();
    const bool added = !source.path || source.path->starts_with("--");
    return added ? std::tuple(true, 0U, 0U)
                 : std::tuple(false, source.begin.line, source.begin.column);
  };
  std::ranges::stable_sort(keys, [&](const auto& a, const auto& b) { return place(a) < place(b); });
  return keys;
}

void Value::allow_only(const std::vector<std::string>& allowed) const {
  for (const std::string& key : keys()) {
    if (!std::ranges::contains(allowed, key)) {
      at(key).fail(std::format("unknown key '{}'; {}", key, suggestion(key, allowed)));
    }
  }
}

std::optional<Value> Value::find(const std::string& key) const {
  const toml::node* node = table().get(key);
  if (node == nullptr) return std::nullopt;
  return Value(*node, key_.empty() ? key : key_ + "." + key, *constants_);
}

Value Value::at(const std::string& key) const {
  std::optional<Value> value = find(key);
  if (!value) fail(std::format("the {} '{}' is missing", key_.empty() ? "table" : "key", key));
  return *value;
}

void Constants::define(const Value& table) {
  const std::vector<std::string> names = table.keys();
  for (const std::string& name : names) {
    if (!is_free_name(name)) {
      table.at(name).fail(
          "a constant's name is letters, digits and _, and is not x, y, z, t, pi or a function");
    }
    definitions_.emplace(name, table.at(name));
  }
  for (const std::string& name : names) value_of(name);
}

Scope Constants::scope(std::string_view variables) {
  return {variables, std::views::keys(definitions_) | std::ranges::to<std::vector>(),
          [this](const std::string& name) { return value_of(name); }};
}

double Constants::value_of(const std::string& name) {
  constexpr std::size_t longest_chain = 50;
  if (const auto known = values_.find(name); known != values_.end()) return known->second;
  const Value& definition = definitions_.at(name);
  if (std::ranges::contains(evaluating_, name)) {
    definition.fail(
        std::format("this depends on itself: {} -> {}", joined(evaluating_, " -> "), name));
  }
  if (evaluating_.size() > longest_chain) definition.fail("define constants before their use");
  evaluating_.push_back(name);
  const double value = definition.real();
  evaluating_.pop_back();
  return values_[name] = value;
}

}  // namespace footpoint
