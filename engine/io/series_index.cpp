#include "io/series_index.hpp"

#include <format>
#include <pugixml.hpp>
#include <sstream>

#include "io/output_directory.hpp"
#include "support/text.hpp"

namespace footpoint {
namespace {

pugi::xml_node add_element(pugi::xml_node parent, const char* name,
                           std::initializer_list<std::pair<const char*, std::string>> attributes) {
  pugi::xml_node element = parent.append_child(name);
  for (const auto& [key, value] : attributes) element.append_attribute(key) = value.c_str();
  return element;
}

void add_data(pugi::xml_node parent, const char* format, const std::string& shape,
              Precision precision, const std::string& content) {
  add_element(parent, "DataItem",
              {{"Format", format},
               {"NumberType", "Float"},
               {"Precision", std::to_string(bytes_per_value(precision))},
               {"Dimensions", shape}})
      .text() = content.c_str();
}

}  // namespace

std::string series_index(const Deck& deck, const std::vector<double>& times) {
  const Grid grid{deck.grid.dimensions, deck.output.sampling.counts()};
  const std::string shape = std::format("{} {} {}", grid.cells[2], grid.cells[1], grid.cells[0]);
  pugi::xml_document document;
  const pugi::xml_node domain =
      add_element(document, "Xdmf", {{"Version", "2.0"}}).append_child("Domain");
  const pugi::xml_node series =
      add_element(domain, "Grid",
                  {{"Name", "series"}, {"GridType", "Collection"}, {"CollectionType", "Temporal"}});

  for (std::size_t index = 0; index < times.size(); ++index) {
    const std::string file = snapshot_name(index);
    const pugi::xml_node state =
        add_element(series, "Grid", {{"Name", "grid"}, {"GridType", "Uniform"}});
    add_element(state, "Time", {{"Value", std::format("{}", deck.time.physical(times[index]))}});
    add_element(state, "Topology", {{"TopologyType", "3DRectMesh"}, {"Dimensions", shape}});
    const pugi::xml_node geometry = add_element(state, "Geometry", {{"GeometryType", "VXVYVZ"}});
    for (int axis = 0; axis < grid.dimensions; ++axis) {
      add_data(geometry, "HDF", std::to_string(grid.cells[axis]), Precision::float64,
               std::format("{}:/{}", file, axis_names[axis]));
    }
    if (grid.dimensions == 2) add_data(geometry, "XML", "1", Precision::float64, "0");
    for (const std::string& name : deck.output.fields) {
      add_data(add_element(state, "Attribute",
                           {{"Name", name}, {"AttributeType", "Scalar"}, {"Center", "Node"}}),
               "HDF", shape, deck.run.precision, std::format("{}:/{}", file, name));
    }
  }
  std::ostringstream text;
  document.save(text, " ");
  return text.str();
}

}  // namespace footpoint
