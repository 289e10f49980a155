
#include <algorithm>
#include <format>

#include "deck/schema.hpp"

namespace footpoint {
namespace {

Picture& picture_of(Draft& draft) { return draft.deck.output.pictures.back().second; }

void begin_picture(const Value& value, const std::string& name, Draft& draft) {
  constexpr std::size_t longest_name = 100;
  const auto plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; };
  if (name.empty() || name.size() > longest_name || !std::ranges::all_of(name, plain))
    value.fail(std::format("a picture's name is up to {} letters, digits, _ and -", longest_name));
  draft.deck.output.pictures.emplace_back(name, Picture{name});
}

void read_range(const Value& value, Draft& draft) {
  const std::vector<Value> ends = value.list();
  if (ends.size() != 2) value.fail("expected [low, high]");
  picture_of(draft).range = {ends[0].real(), ends[1].real()};
}

void check_picture(const Value& section, Draft& draft) {
  const std::string& field = picture_of(draft).field;
  const std::vector<std::string>& written = draft.deck.output.fields;
  if (!std::ranges::contains(written, field))
    section.fail(
        std::format("'{}' is not among the output.fields; {}", field, suggestion(field, written)));
}

}  // namespace

std::string picture_fault(const Picture& picture, int dimensions,
                          const std::function<std::array<double, 2>(int axis)>& ends) {
  if (picture.range) {
    const auto [low, high] = *picture.range;
    if (!std::isnormal(high - low) || high - low < 1e-12 * std::fabs(high))
      return "a range goes from low to high";
  }
  if (picture.across < 0 || picture.across > 2) return "the axis to look along is 0, 1 or 2";
  if (dimensions == 2 && (picture.across != 2 || picture.at))
    return "a 2D grid is drawn whole, so it takes no 'across' or 'at'";
  if (!picture.at) return "";
  if (picture.view != Picture::View::slice) return "only a slice takes 'at'";
  const auto [low, high] = ends(picture.across);
  const double rounding = 1e-9 * (high - low);
  if (*picture.at >= low - rounding && *picture.at <= high + rounding) return "";
  const auto shown = [&](double end) { return std::fabs(end) < rounding ? 0 : end; };
  return std::format("there is no slice at {:g}; {} runs from {:g} to {:g}", *picture.at,
                     axis_names[picture.across], shown(low), shown(high));
}

Section pictures_section() {
  return {"pictures",
          {{"field", optional, "What to draw at each snapshot, of its fields; NAME if left out",
            [](const Value& v, Draft& d) { picture_of(d).field = v.nonempty_text(); }},
           {"view", "'slice'", "`slice`, or the `mean` or `max` along the line of sight",
            [](const Value& v, Draft& d) {
              using View = Picture::View;
              picture_of(d).view = v.choice<View>(
                  {{"slice", View::slice}, {"mean", View::mean}, {"max", View::max}});
            }},
           {"across", "'z'", "The axis to look along",
            [](const Value& v, Draft& d) {
              picture_of(d).across = v.choice<int>({{"x", 0}, {"y", 1}, {"z", 2}});
            }},
           {"at", optional, "The slice's coordinate on that axis; the middle layer if left out",
            [](const Value& v, Draft& d) { picture_of(d).at = v.real(); }},
           {"range", optional, "`[low, high]` of the colours; each picture's own if left out",
            read_range}},
          check_picture,
          begin_picture};
}

}  // namespace footpoint
