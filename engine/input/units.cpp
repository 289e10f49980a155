#include "input/units.hpp"

#include <udunits2.h>

#include <memory>
#include <regex>

#include "support/errors.hpp"

namespace footpoint {
namespace {

using Unit = std::unique_ptr<ut_unit, decltype(&ut_free)>;

ut_system* unit_system() {
  static ut_system* const system = [] {
    ut_set_error_message_handler(ut_ignore);
    return ut_read_xml(nullptr);
  }();
  if (system == nullptr) {
    throw RunError("cannot read the UDUNITS database; set UDUNITS2_XML_PATH to its udunits2.xml");
  }
  return system;
}

Unit parse(const std::string& text) {
  return {ut_parse(unit_system(), text.c_str(), UT_UTF8), ut_free};
}

}  // namespace

std::optional<double> conversion(const std::string& from, const std::string& to) {
  const Unit source = parse(from);
  const Unit target = parse(to);
  if (!source || !target) return std::nullopt;
  // UDUNITS would also convert a unit to its reciprocal, so it is asked for their ratio.
  const Unit ratio(ut_divide(source.get(), target.get()), ut_free);
  if (!ratio || ut_is_dimensionless(ratio.get()) == 0) return std::nullopt;
  cv_converter* converter = ut_get_converter(ratio.get(), parse("1").get());
  const double factor = cv_convert_double(converter, 1);
  cv_free(converter);
  return factor;
}

bool is_unitless(const std::string& units) {
  static const std::regex none("|1|-|none|unitless|dimensionless|non-?dimensional",
                               std::regex::icase);
  return std::regex_match(units, none);
}

}  // namespace footpoint
