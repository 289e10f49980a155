"""One analytic flow, and the ways in which files hold it."""

from dataclasses import dataclass, field, replace

import h5py
import netCDF4
import numpy as np

CELLS = {"x": 16, "y": 12, "z": 6}
SPACING = {"x": 1000.0, "y": 1500.0, "z": 10.0}
HOUR = 3600.0
TIMES = HOUR * np.arange(4)
COMPONENTS = dict(zip("uvw", "xyz", strict=True))
STANDARD_NAMES = {
    "u": "sea_water_x_velocity",
    "v": "sea_water_y_velocity",
    "w": "upward_sea_water_velocity",
}

DECK = """
[grid]
boundary = { x = "periodic", y = "periodic", z = "wall" }
[time]
end = 10000
dt = 1200
[velocity]
file = "flow*.nc"
[tracers.q]
initial = "2 + sin(pi*x/8000) * cos(pi*y/9000) + abs(z)/60"
"""


def centres(axis):
    """z runs from the sea floor at -60 m up to 0."""
    return (np.arange(CELLS[axis]) + 0.5) * SPACING[axis] - (60 if axis == "z" else 0)


def at_points(name, t, z, y, x):
    a, b, c, s = 2 * np.pi * x / 16000, 2 * np.pi * y / 18000, np.pi * z / 60, t / HOUR
    return {
        "u": 0.4 + 0.3 * np.sin(b + s) * np.cos(c) + 0.1 * np.sin(a),
        "v": 0.5 * np.cos(a - s) + 0.2 * np.cos(b + c),
        "w": 0.003 * np.sin(c) * np.sin(a + b + s),
    }[name]


def sample(name, faces=None, times=TIMES):
    """As (time, z, y, x): on `faces` along its own axis, or else the mean of each cell's two."""
    own = COMPONENTS[name]
    if faces is None:
        return (
            sum(sample(name, centres(own) + side * SPACING[own], times) for side in (-0.5, 0.5)) / 2
        )
    points = [faces if axis == own else centres(axis) for axis in "zyx"]
    return at_points(name, *np.meshgrid(times, *points, indexing="ij"))


@dataclass
class Layout:
    kind: str = "NETCDF4"
    order: str = "tzyx"
    names: dict = field(default_factory=lambda: {"t": "time", "x": "x", "y": "y", "z": "z"})
    variables: dict = field(default_factory=lambda: {"u": "u", "v": "v", "w": "w"})
    standard_names: bool = True
    flipped: str = ""
    depth: bool = False
    length_unit: tuple = ("m", 1)
    speed_unit: tuple = ("m s-1", 1)
    time_unit: tuple = ("seconds since 2000-02-28 22:00:00", 1, 0)
    calendar: str = "standard"
    scale: float = 0
    group: str = ""
    vector: bool = False
    faces: dict = field(default_factory=dict)  # per axis, the slice of its faces that is stored
    face_coordinates: bool = True
    compressed: bool = False
    records: tuple = (0, 1, 2, 3)
    components: str = "uvw"

    def but(self, **changes):
        return replace(self, **changes)


def write_flow(path, layout=None):
    layout = layout or Layout()
    times = HOUR * np.array(layout.records)
    with netCDF4.Dataset(path, "w", format=layout.kind) as root:
        file = root.createGroup(layout.group) if layout.group else root

        def add_axis(axis, name, values, stored=True):
            if name in root.dimensions:
                return
            root.createDimension(name, None if axis == "t" == layout.order[0] else len(values))
            if not stored:
                return
            values = values[::-1] if axis in layout.flipped else values
            variable = root.createVariable(name, "f8" if axis == "t" else "f4", name)
            if axis == "t":
                variable.units, size, shift = layout.time_unit
                variable.calendar = layout.calendar
                variable[:] = values / size + shift
            elif axis == "z":
                variable.units, variable.positive = "m", "down" if layout.depth else "up"
                variable[:] = -values if layout.depth else values
            else:
                variable.units, size = layout.length_unit
                variable.axis = axis.upper()
                variable[:] = values / size

        for axis in "tzyx":
            add_axis(axis, layout.names[axis], times if axis == "t" else centres(axis))
        arrays = {}
        for name in layout.components:
            own, names, faces = COMPONENTS[name], dict(layout.names), None
            if own in layout.faces:
                edges = centres(own)[0] + (np.arange(CELLS[own] + 1) - 0.5) * SPACING[own]
                faces = edges[layout.faces[own]]
                names[own] += f"_{name}"
                add_axis(own, names[own], faces, layout.face_coordinates)
            data = np.flip(sample(name, faces, times), ["tzyx".index(a) for a in layout.flipped])
            data = data.transpose(["tzyx".index(axis) for axis in layout.order])
            arrays[name] = data / layout.speed_unit[1], [names[axis] for axis in layout.order]
        if layout.vector:
            file.createDimension("component", len(arrays))
            stacked = np.stack([data for data, _ in arrays.values()], axis=-1)
            arrays = {"velocity": (stacked, [*arrays["u"][1], "component"])}

        for name, (data, dimensions) in arrays.items():
            variable = file.createVariable(
                layout.variables.get(name, name),
                "i2" if layout.scale else "f4",
                dimensions,
                zlib=layout.compressed,
                fill_value=-32767,
            )
            if layout.speed_unit[0]:
                variable.units = layout.speed_unit[0]
            if layout.standard_names and name in STANDARD_NAMES:
                variable.standard_name = STANDARD_NAMES[name]
            if layout.scale:
                variable.scale_factor = layout.scale * np.abs(data).max()
                variable.add_offset = 0.1 * np.abs(data).max()
            variable[:] = data


def write_plain_hdf5(path, order="tzyx", coordinates=True, vector=False):
    arrays = {name: sample(name).transpose(["tzyx".index(a) for a in order]) for name in "uvw"}
    if vector:
        arrays = {"velocity": np.stack(list(arrays.values()), axis=-1)}
    with h5py.File(path, "w") as file:
        for name, data in arrays.items():
            file[f"fields/{name}"] = data
        if coordinates:
            file["time"] = TIMES
            for axis in "xyz":
                file[axis] = centres(axis)
