#include <gmock/gmock.h>

#include <format>
#include <numbers>

#include "domain/separation.hpp"
#include "numerics/formula.hpp"
#include "unit/generators.hpp"

namespace footpoint::test {
namespace {

using testing::HasSubstr;

double value_of(const std::string& text) { return parse(text)(Event{2, 3, 5, 7}); }

std::string error_of(const std::string& text) {
  try {
    parse(text);
  } catch (const ExpressionError& error) {
    return std::format("{} @{}", error.what(), error.offset());
  }
  return "no error";
}

TEST(Expression, FollowsTheUsualPrecedence) {
  EXPECT_EQ(value_of("-x^2"), -4);
  EXPECT_EQ(value_of("2^3^2"), 512);
  EXPECT_EQ(value_of("x^-1"), 0.5);
  EXPECT_EQ(value_of("t - z - x"), 0);
  EXPECT_EQ(value_of("12 / x / y"), 2);
  EXPECT_EQ(value_of("1 + x * y < t + 1"), 1);
  EXPECT_EQ(value_of(" ( x\n+ .5e1 ) * +period "), 21);
  EXPECT_EQ(value_of("1/2"), 0.5);
}

TEST(Expression, HasItsFunctions) {
  EXPECT_EQ(value_of("if(x > y, 1, z)"), 5);
  EXPECT_EQ(value_of("min(t, y, z) + max(x, -t)"), 5);
  EXPECT_EQ(value_of("floor(-y / x) + abs(-t) + sqrt(9)"), 8);
  EXPECT_DOUBLE_EQ(value_of("atan2(x, -x)"), 0.75 * std::numbers::pi);
  EXPECT_NEAR(value_of("cosh(x) + sinh(x) - exp(x) + log(exp(y))"), 3, 1e-14);
  EXPECT_NEAR(value_of("tan(x) * cos(x) / sin(x) + tanh(0)"), 1, 1e-14);
  EXPECT_TRUE(std::isnan(value_of("max(0, sqrt(-x))")));
}

TEST(Expression, FoldsConstants) { EXPECT_EQ(parse("2 * period^2 - cos(pi)").constant(), 19); }

TEST(Expression, SaysWhatIsWrongAndWhere) {
  EXPECT_THAT(error_of("2 * perod"), HasSubstr("did you mean 'period'?"));
  EXPECT_THAT(error_of("1 + sine(x)"), HasSubstr("did you mean 'sin'? (valid:"));
  EXPECT_THAT(error_of("sin(x"), HasSubstr("')' @5"));
  EXPECT_THAT(error_of("x ** 2"), HasSubstr("a^b @3"));
  EXPECT_THAT(error_of("2 x"), HasSubstr("expected an operator or the end @2"));
  EXPECT_THAT(error_of("0 < x < 1"), HasSubstr("(a < b) * (b < c)"));
  EXPECT_THAT(error_of("atan2(x)"), HasSubstr("takes 2 arguments, not 1"));
  EXPECT_THAT(error_of("0,5"), HasSubstr("decimals"));
  EXPECT_THAT(error_of("1e999"), HasSubstr("out of range"));
  EXPECT_THAT(error_of(""), HasSubstr("expected a number"));
  EXPECT_THAT(error_of(std::string(50'000, '(')), HasSubstr("nested too deeply"));
}

TEST(Expression, AnyTextParsesOrIsRefused) {
  EXPECT_TRUE(rc::check([] {
    std::string text = random_expression(3);
    const auto place = [&] { return pick(0, static_cast<int>(text.size())); };
    for (int n = pick(0, 4); n > 0; --n) {
      const std::string piece = text.substr(place(), pick(1, 6));
      const int at = place();
      for (int copies = 1 << pick(0, pick(1, 12)); copies > 0; --copies) text.insert(at, piece);
    }
    text[place()] = *rc::gen::arbitrary<char>();
    try {
      int depth = 0;
      const Expression expression = parse(text);
      for (const Instruction& i : expression.code()) depth += 1 - operand_count(i.op);
      RC_ASSERT(depth == 1);
    } catch (const ExpressionError& error) {
      RC_ASSERT(error.offset() <= text.size());
    }
  }));
}

TEST(Separation, LeavesNothingToInterpretInCommonFlows) {
  for (const char* text : {"(sin(z) + cos(y)) * cos(t)", "2 * sin(x)^2 * sin(y) * z / (1 + t)",
                           "-(y - 0.5) * t + 3", "x * (y - z) - cos(x - t)"}) {
    EXPECT_TRUE(separate(parse(text), 3).remainder.empty()) << text;
  }
}

TEST(Separation, KeepsTheValue) {
  EXPECT_TRUE(rc::check([] {
    const std::string text = random_expression(4);
    RC_LOG(text);
    const Event event{pick_real(-2, 2), pick_real(-2, 2), pick_real(-2, 2), pick_real(0, 2)};
    const double expected = strict_value(parse(text), event);
    RC_PRE(std::isfinite(expected));

    const Separation parts = separate(parse(text), 3);
    std::vector<double> tables;
    for (const auto& [expression, axis] : parts.tables) {
      const double place = event.variable[axis];
      tables.push_back(expression(Event{place, place, place, event.variable[time_variable]}));
    }
    const Formula formula{tables.data(),
                          1,
                          parts.terms,
                          {parts.remainder.data(), static_cast<int>(parts.remainder.size())},
                          parts.flat_terms};
    RC_ASSERT(std::fabs(formula.at({}, 3) - expected) <= 1e-9 * (1 + std::fabs(expected)));
  }));
}

}  // namespace
}  // namespace footpoint::test
