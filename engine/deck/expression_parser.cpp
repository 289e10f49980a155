
#include <algorithm>
#include <charconv>
#include <format>
#include <map>
#include <numbers>
#include <tao/pegtl.hpp>

#include "deck/expression.hpp"
#include "support/text.hpp"

namespace footpoint {
namespace {

namespace peg = tao::pegtl;

constexpr std::size_t longest_expression = 100'000;
constexpr int deepest_nesting = 100;
/// Leaves room for the few operations that the engine adds to a user's expression.
constexpr int deepest_stack = program_stack_size - 8;
constexpr std::string_view variable_names = "xyzt";

const std::map<std::string, Op, std::less<>>& functions() {
  static const std::map<std::string, Op, std::less<>> table{
      {"abs", Op::abs},   {"atan2", Op::atan2}, {"cos", Op::cos},   {"cosh", Op::cosh},
      {"exp", Op::exp},   {"floor", Op::floor}, {"if", Op::select}, {"log", Op::log},
      {"max", Op::max},   {"min", Op::min},     {"sin", Op::sin},   {"sinh", Op::sinh},
      {"sqrt", Op::sqrt}, {"tan", Op::tan},     {"tanh", Op::tanh}};
  return table;
}

/// Collects the postfix program as the grammar's rules match.
class Builder {
 public:
  Builder(std::string_view text, const Scope& scope) : text_(text), scope_(scope) {}

  [[noreturn]] void fail(const char* where, const std::string& message) const {
    throw ExpressionError(message, static_cast<std::size_t>(where - text_.data()));
  }

  void number(std::string_view digits) {
    double value = 0;
    if (std::from_chars(digits.begin(), digits.end(), value).ec != std::errc{}) {
      fail(digits.data(), "this number is out of range");
    }
    push(digits.data(), {.value = value});
  }

  void name(std::string_view word) {
    const std::string name(word);
    const auto& constants = scope_.constants;
    const std::size_t variable = word.size() == 1 ? variable_names.find(word) : std::string::npos;
    const auto tracer = std::ranges::find(scope_.tracers, name);
    const bool is_constant = std::ranges::contains(constants, name);
    if (tracer != scope_.tracers.end()) {
      if (is_constant || name == "pi" || variable != std::string::npos)
        fail(word.data(),
             std::format("'{}' has a meaning besides the tracer; rename the tracer", name));
      push(word.data(),
           {.op = Op::tracer, .table = static_cast<int>(tracer - scope_.tracers.begin())});
    } else if (variable != std::string::npos) {
      if (!scope_.variables.contains(word)) {
        fail(word.data(), scope_.variables.empty()
                              ? std::format("this must be a constant, so it cannot use {}", name)
                              : std::format("a 2D grid has no {}", name));
      }
      push(word.data(), {.op = Op::variable, .variable = static_cast<std::uint8_t>(variable)});
    } else if (name == "pi") {
      push(word.data(), {.value = std::numbers::pi});
    } else if (is_constant) {
      push(word.data(), {.value = scope_.value_of(name)});
    } else if (functions().contains(name)) {
      fail(word.data(), std::format("{0} is a function: write {0}(...)", name));
    } else {
      std::vector<std::string> known = constants;
      known.insert(known.end(), scope_.tracers.begin(), scope_.tracers.end());
      known.emplace_back("pi");
      for (const char letter : scope_.variables) known.emplace_back(1, letter);
      fail(word.data(), std::format("unknown name '{}'; {}", name, suggestion(name, known)));
    }
  }

  void open_call(std::string_view word) {
    if (!functions().contains(word)) {
      const auto known = std::views::keys(functions()) | std::ranges::to<std::vector>();
      fail(word.data(), std::format("unknown function '{}'; {}", word, suggestion(word, known)));
    }
    calls_.push_back({word, depth_});
  }

  void close_call() {
    const Call call = calls_.back();
    calls_.pop_back();
    const Op op = functions().find(call.name)->second;
    const int given = depth_ - call.depth;
    const int needed = operand_count(op);
    if (given < needed || (given > needed && op != Op::min && op != Op::max)) {
      fail(call.name.data(), std::format("{} takes {} argument{}, not {}", call.name, needed,
                                         needed == 1 ? "" : "s", given));
    }
    for (int n = needed; n <= given; ++n) emit(op);
  }

  void emit(Op op) {
    const int operands = operand_count(op);
    const auto first = code_.end() - operands;
    if (std::all_of(first, code_.end(), [](const auto& i) { return i.op == Op::constant; })) {
      double values[3]{};
      std::transform(first, code_.end(), values, [](const auto& i) { return i.value; });
      code_.erase(first, code_.end());
      code_.push_back({.value = apply(op, values)});
    } else if (op == Op::power && code_.back() == Instruction{.value = 2}) {
      code_.back() = {.op = Op::square};
    } else {
      code_.push_back({.op = op});
    }
    depth_ -= operands - 1;
  }

  /// The parser recurses, so its depth needs a limit of its own.
  void nest(const char* where, int change) {
    nesting_ += change;
    if (nesting_ > deepest_nesting) fail(where, "this expression is nested too deeply");
  }

  Expression result() { return Expression(std::move(code_)); }

 private:
  struct Call {
    std::string_view name;
    int depth;
  };

  void push(const char* where, const Instruction& instruction) {
    if (++depth_ > deepest_stack) fail(where, "this expression is nested too deeply");
    code_.push_back(instruction);
  }

  std::string_view text_;
  const Scope& scope_;
  std::vector<Instruction> code_;
  std::vector<Call> calls_;
  int depth_ = 0;
  int nesting_ = 0;
};

// The grammar never backtracks over a rule that has emitted code.
struct Blanks : peg::star<peg::space> {};
template <char... Text>
struct Token : peg::seq<peg::string<Text...>, Blanks> {};

struct Digits : peg::plus<peg::digit> {};
struct Mantissa : peg::sor<peg::seq<Digits, peg::opt<peg::one<'.'>, peg::opt<Digits>>>,
                           peg::seq<peg::one<'.'>, Digits>> {};
struct Number
    : peg::seq<Mantissa, peg::opt<peg::one<'e', 'E'>, peg::opt<peg::one<'+', '-'>>, Digits>> {};
struct Name : peg::identifier {};
struct FunctionName : peg::seq<peg::identifier, peg::at<Blanks, peg::one<'('>>> {};

struct Comparison;
struct Signed;
struct Close : Token<')'> {};
struct Call : peg::seq<FunctionName, Blanks, Token<'('>, Comparison,
                       peg::star<Token<','>, Comparison>, peg::must<Close>> {};
struct Operand : peg::sor<peg::seq<Number, Blanks>, Call, peg::seq<Name, Blanks>,
                          peg::seq<Token<'('>, Comparison, peg::must<Close>>> {};

template <Op op, class Sign, class Right>
struct Operation : peg::seq<Sign, Right> {};

struct Power : peg::seq<peg::must<Operand>, peg::opt<Operation<Op::power, Token<'^'>, Signed>>> {};
template <int Change>
struct Nest : peg::success {};
struct Signed
    : peg::seq<
          Nest<1>,
          peg::sor<Operation<Op::negate, Token<'-'>, Signed>, peg::seq<Token<'+'>, Signed>, Power>,
          Nest<-1>> {};
struct Product : peg::seq<Signed, peg::star<peg::sor<Operation<Op::multiply, Token<'*'>, Signed>,
                                                     Operation<Op::divide, Token<'/'>, Signed>>>> {
};
struct Sum : peg::seq<Product, peg::star<peg::sor<Operation<Op::add, Token<'+'>, Product>,
                                                  Operation<Op::subtract, Token<'-'>, Product>>>> {
};
struct Relation
    : peg::sor<Operation<Op::less_equal, Token<'<', '='>, Sum>,
               Operation<Op::greater_equal, Token<'>', '='>, Sum>,
               Operation<Op::equal, Token<'=', '='>, Sum>,
               Operation<Op::not_equal, Token<'!', '='>, Sum>, Operation<Op::less, Token<'<'>, Sum>,
               Operation<Op::greater, Token<'>'>, Sum>> {};
struct NoChain : peg::not_at<peg::one<'<', '>'>> {};
struct Comparison : peg::seq<Sum, peg::opt<Relation, peg::must<NoChain>>> {};
struct Whole : peg::seq<Blanks, Comparison, peg::must<peg::eof>> {};

template <class Rule>
struct Action : peg::nothing<Rule> {};

template <void (Builder::*Method)(std::string_view)>
struct PassText {
  template <class Input>
  static void apply(const Input& input, Builder& builder) {
    (builder.*Method)(input.string_view());
  }
};
template <>
struct Action<Number> : PassText<&Builder::number> {};
template <>
struct Action<Name> : PassText<&Builder::name> {};
template <>
struct Action<FunctionName> : PassText<&Builder::open_call> {};

template <>
struct Action<Call> {
  static void apply0(Builder& builder) { builder.close_call(); }
};

template <Op op, class Sign, class Right>
struct Action<Operation<op, Sign, Right>> {
  static void apply0(Builder& builder) { builder.emit(op); }
};

template <int Change>
struct Action<Nest<Change>> {
  template <class Input>
  static void apply(const Input& input, Builder& builder) {
    builder.nest(input.begin(), Change);
  }
};

template <class Rule>
struct Control : peg::normal<Rule> {
  template <class Input>
  [[noreturn]] static void raise(const Input& input, Builder& builder) {
    const char next = input.empty() ? '\0' : input.peek_char();
    const char* message = "expected an operator or the end";
    if (std::is_same_v<Rule, Close>) message = "expected an operator or ')'";
    if (std::is_same_v<Rule, NoChain>) message = "write a < b < c as (a < b) * (b < c)";
    if (std::is_same_v<Rule, Operand>) {
      message = next == '*' ? "expected a number, a name or '('; a power is written a^b"
                            : "expected a number, a name or '('";
    }
    if (std::is_same_v<Rule, peg::eof> && next == ',') message = "decimals are written with '.'";
    if (static_cast<unsigned char>(next) > 127) message = "only ASCII characters are understood";
    builder.fail(input.current(), message);
  }
};

}  // namespace

Expression parse_expression(std::string_view text, const Scope& scope) {
  if (text.size() > longest_expression) {
    throw ExpressionError(std::format("the limit is {} characters", longest_expression), 0);
  }
  Builder builder(text, scope);
  peg::parse<Whole, Action, Control>(peg::memory_input(text.data(), text.size(), ""), builder);
  return builder.result();
}

bool is_free_name(std::string_view name) {
  const bool is_variable = name.size() == 1 && variable_names.contains(name);
  return !is_variable && name != "pi" && !functions().contains(name) &&
         peg::parse<peg::seq<peg::identifier, peg::eof>>(
             peg::memory_input(name.data(), name.size(), ""));
}

}  // namespace footpoint
