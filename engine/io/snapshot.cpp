#include "io/snapshot.hpp"

#include <fmt/format.h>
#include <hdf5_hl.h>

#include <pugixml.hpp>
#include <sstream>

#include "io/output_directory.hpp"
#include "io/parallel_file.hpp"
#include "support/text.hpp"

namespace footpoint {
namespace {

constexpr std::int64_t snapshot_version = 1;

hid_t add_coordinate(ParallelFile& file, const std::string& name,
                     const std::vector<double>& values) {
  const hid_t dataset = file.add_dataset(name, {values.size()}, Precision::float64);
  file.write(dataset, values);
  file.change([&] { hdf5::check(H5DSset_scale(dataset, name.c_str())); });
  return dataset;
}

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

std::vector<std::string> snapshot_variables(const Deck& deck) {
  std::vector<std::string> names;
  names.reserve(deck.tracers.size());
  for (const TracerSpec& tracer : deck.tracers) names.push_back(tracer.name);
  for (const auto& [name, horizon] : deck.output.lyapunov_exponents) names.push_back(name);
  return names;
}

void write_snapshot(const Communicator& ranks, const std::filesystem::path& path, const Deck& deck,
                    const Block& block, const SnapshotTime& when, const TracerReader& tracer) {
  const Grid& grid = deck.grid;
  ParallelFile file(ranks, path);
  file.set_attribute(file.root(), "format", std::string(snapshot_format));
  file.set_attribute(file.root(), "format_version", snapshot_version);
  file.set_attribute(file.root(), "step", when.step);
  file.set_attribute(file.root(), "deck", deck.resolved);

  // ParaView loads no array unless time has both `axis` and `units`. The others must have no
  // `axis`: it takes X and Y for longitude and latitude, and wraps the grid round a sphere.
  std::vector<hid_t> scales{add_coordinate(file, "time", {when.time})};
  file.set_attribute(scales[0], "axis", std::string("T"));
  file.set_attribute(scales[0], "units", std::string("1"));
  for (int axis = grid.dimensions - 1; axis >= 0; --axis) {
    std::vector<double> centres(grid.cells[axis]);
    for (int n = 0; n < grid.cells[axis]; ++n) centres[n] = grid.centre(axis, n);
    scales.push_back(add_coordinate(file, {axis_names[axis]}, centres));
  }

  hdf5::Shape shape = hdf5::shape_of(grid);
  shape.insert(shape.begin(), 1);
  const std::vector<std::string> names = snapshot_variables(deck);
  for (std::size_t n = 0; n < names.size(); ++n) {
    const bool is_tracer = n < deck.tracers.size();
    const hid_t dataset = file.add_dataset(names[n], shape, deck.run.precision);
    for (unsigned dimension = 0; dimension < scales.size(); ++dimension) {
      file.change([&] { hdf5::check(H5DSattach_scale(dataset, scales[dimension], dimension)); });
    }
    if (is_tracer && !deck.tracers[n].units.empty())
      file.set_attribute(dataset, "units", deck.tracers[n].units);
    if (deck.solid || !is_tracer)
      file.change([&] { hdf5::mark_nan_as_fill(dataset, deck.run.precision); });
    file.write(dataset, block, tracer(static_cast<int>(n)));
  }
  file.finish();
}

std::string series_index(const Deck& deck, const std::vector<double>& times) {
  const Grid& grid = deck.grid;
  const std::string shape = fmt::format("{} {} {}", grid.cells[2], grid.cells[1], grid.cells[0]);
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
    add_element(state, "Time", {{"Value", fmt::format("{}", deck.time.physical(times[index]))}});
    add_element(state, "Topology", {{"TopologyType", "3DRectMesh"}, {"Dimensions", shape}});
    const pugi::xml_node geometry = add_element(state, "Geometry", {{"GeometryType", "VXVYVZ"}});
    for (int axis = 0; axis < grid.dimensions; ++axis) {
      add_data(geometry, "HDF", std::to_string(grid.cells[axis]), Precision::float64,
               fmt::format("{}:/{}", file, axis_names[axis]));
    }
    if (grid.dimensions == 2) add_data(geometry, "XML", "1", Precision::float64, "0");
    for (const std::string& name : snapshot_variables(deck)) {
      add_data(add_element(state, "Attribute",
                           {{"Name", name}, {"AttributeType", "Scalar"}, {"Center", "Node"}}),
               "HDF", shape, deck.run.precision, fmt::format("{}:/{}", file, name));
    }
  }
  std::ostringstream text;
  document.save(text, " ");
  return text.str();
}

}  // namespace footpoint
