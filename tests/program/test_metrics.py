"""Uneven axes and the sphere, against exact solutions."""

import netCDF4
import numpy as np
import pytest
import xarray

RADIUS = 6371000
DAY = 86400


def write_wind(work, axes, components):
    """`axes` maps each name to its values and attributes, slowest first."""
    points = np.meshgrid(*(values for values, _ in axes.values()), indexing="ij")
    with netCDF4.Dataset(work.path / "wind.nc", "w") as file:
        for name, (values, attributes) in axes.items():
            file.createDimension(name, len(values))
            file.createVariable(name, "f8", name).setncatts(attributes)
            file[name][:] = values
        for name, (function, units) in components.items():
            file.createVariable(name, "f8", tuple(axes)).units = units
            file[name][:] = function(*points) + 0 * points[0]


def last_error(work, name="q"):
    return work.summary()["errors"][name]["max"]


def write_tilted_rotation(work, longitudes, latitudes):
    """One turn in 10 days, about an axis 30 degrees from the pole."""
    speed, tilt = 2 * np.pi * RADIUS / (10 * DAY), np.pi / 6

    def u(lat, lon):
        lat, lon = np.radians(lat), np.radians(lon)
        return speed * (np.cos(lat) * np.cos(tilt) + np.sin(lat) * np.cos(lon) * np.sin(tilt))

    def v(_, lon):
        return -speed * np.sin(np.radians(lon)) * np.sin(tilt)

    axes = {
        "lat": (latitudes, {"units": "degrees_north"}),
        "lon": (longitudes, {"units": "degrees_east"}),
    }
    write_wind(work, axes, {"u": (u, "m/s"), "v": (v, "m/s")})
    # The cosine of the angle from a centre that starts at 270 E on the equator.
    near = "(cos(y*d) * (cos(x*d)*sin(w*t)*cos(a) - sin(x*d)*cos(w*t)) + sin(y*d)*sin(w*t)*sin(a))"
    work.write(f"""
        constants = {{ d = "pi/180", a = "pi/6", w = "2*pi/{10 * DAY}" }}
        grid.crop.y = [-80, 80]
        time.end = {4 * DAY}
        velocity.file = "wind.nc"
        tracers.q.initial = "exp(40 * ({near} - 1))"
        tracers.q.exact = "exp(40 * ({near} - 1))"
    """)


def gaussian_latitudes(count):
    return np.degrees(np.arcsin(np.polynomial.legendre.leggauss(count)[0]))


@pytest.mark.parametrize(
    "longitudes",
    [np.arange(0, 360, 2), np.arange(-180, 181, 2), (np.arange(0, 360, 2) + 200) % 360 - 180],
    ids=["from_0", "repeated_end", "jump"],
)
def test_a_bell_crosses_the_seam_of_a_sphere(work, backend, longitudes):
    write_tilted_rotation(work, longitudes, gaussian_latitudes(90)[::-1])
    assert "is conserved" in work.run(backend, ranks=2)
    assert last_error(work) < 0.015
    first, *_, last = work.history()
    assert first["q_mass"] == pytest.approx(2 * np.pi * RADIUS**2 / 40, rel=1e-3)
    assert last["q_mass"] == pytest.approx(first["q_mass"], rel=1e-6)


def test_refining_the_tracer_alone_cuts_the_error(work, backend):
    write_tilted_rotation(work, np.arange(0, 360, 5), np.arange(-90, 91, 5))
    work.run(backend)
    coarse = last_error(work)
    work.run(backend, "grid.refine=4", "--overwrite", ranks=3)
    assert work.field("q").shape == (132, 288)
    assert last_error(work) < min(0.015, coarse / 5)


def test_a_crop_may_cross_the_seam(work):
    write_tilted_rotation(work, np.arange(0, 360, 2), gaussian_latitudes(90))
    work.run("grid.crop={ x = [-140, 110], y = [60, -60] }", ranks=3)
    result = xarray.load_dataset(work.files("*.nc")[-1])
    assert (result.x[0], result.x[-1], result.x.units) == (-140, 110, "degrees_east")
    assert last_error(work) < 0.01


def test_the_poles_are_refused_or_named(work):
    write_tilted_rotation(work, np.arange(0, 360, 5), gaussian_latitudes(36))
    assert "flow over a pole is not supported" in work.run("grid={}", status=2)
    assert "limited near a pole" in work.run("grid={ boundary.y = 'wall' }", "run.max_steps=1")
    write_tilted_rotation(work, np.arange(0, 360, 5), np.arange(-90, 91, 5))
    assert "grid.crop" in work.run("grid={ boundary.y = 'wall' }", status=2)


def test_rigid_rotation_of_a_sphere_stretches_nothing(work):
    write_tilted_rotation(work, np.arange(0, 360, 2), np.arange(-89, 90, 2))
    work.run(f"output.ftle_forward={2 * DAY}", "run.max_steps=0")
    assert np.abs(work.field("ftle_forward")[34:46]).max() * 2 * DAY < 0.005


def test_a_spherical_harmonic_diffuses_at_its_own_rate(work, backend):
    harmonic = "2 + sin(y*pi/180) * cos(y*pi/180) * cos(x*pi/180) * exp(-6 * t)"
    work.write(f"""
        grid.cells = [48, 24]
        grid.lower = [0, -90]
        grid.upper = [360, 90]
        grid.geometry = "lonlat"
        grid.radius = 1
        grid.boundary = "wall"
        time = {{ end = 0.1, dt = 0.02 }}
        velocity.u = 0
        tracers.q = {{ initial = "{harmonic}", exact = "{harmonic}", diffusivity = 1 }}
    """)
    work.run(backend, ranks=2)
    assert last_error(work) < 0.003


def stretched(count, top):
    return top * np.sinh(2 * (np.arange(count) + 0.5) / count) / np.sinh(2)


def write_column(work, vertical, width_units, w, w_units):
    """Two cells by two, with only a uniform w."""
    axes = vertical | {name: (np.arange(2), {"units": width_units}) for name in "yx"}
    still = (lambda *_: 0, "m/s")
    write_wind(work, axes, {"u": still, "v": still, "w": (lambda *_: w, w_units)})


def run_in_column(work, backend, count, *words):
    depth = (stretched(count, 100), {"units": "m", "positive": "down"})
    write_column(work, {"depth": depth}, "m", -50, "cm/s")
    blob = "sqrt(25/(25 + 2*k*t)) * exp(-(z - 30 - t/2)^2 / (50 + 4*k*t))"
    work.write(f"""
        constants.k = 0
        time.end = 40
        velocity.file = "wind.nc"
        tracers.q = {{ initial = "{blob}", exact = "{blob}" }}
    """)
    work.run(backend, "--overwrite", *words, ranks=2)
    first, *_, last = work.history()
    assert first["q_mass"] == pytest.approx(4 * np.sqrt(50 * np.pi), rel=2e-3)
    assert last["q_mass"] == pytest.approx(first["q_mass"], rel=1e-5)
    return last_error(work)


@pytest.mark.parametrize(
    "words",
    [
        [],
        ["velocity.w=0.5"],
        ["velocity.w=0", "tracers.q.settling=0.5"],
        ["constants.k=0.3", "tracers.q.diffusivity=[0, 0, 'k']"],
    ],
    ids=["file", "formula", "settling", "diffusing"],
)
def test_a_blob_sinks_through_uneven_layers(work, backend, words):
    coarse, fine = (run_in_column(work, backend, count, *words) for count in (100, 200))
    assert fine < min(0.001, coarse / 3)


def test_omega_moves_along_pressure(work):
    levels = (np.arange(1000, 90, -20), {"units": "hPa"})
    write_column(work, {"lev": levels}, "km", -0.2, "Pa s**-1")
    blob = "exp(-(z - 700 + 0.002*t)^2 / 80^2)"
    work.write(f"""
        time.end = {DAY}
        velocity.file = "wind.nc"
        tracers.q = {{ initial = "{blob}", exact = "{blob}" }}
    """)
    work.run()
    assert last_error(work) < 0.005
    write_column(work, {"lev": levels}, "km", 0, "m/s")
    assert "velocity.w = 0" in work.run("--overwrite", status=2)


def test_inflow_reaches_the_last_ghost_cell_of_an_axis_that_is_not_refined(work, backend):
    # Rows this long are padded, so a read past their ghost cells would meet NaN.
    work.write("""
        grid = { cells = [128, 4], lower = [0, 0], upper = [128, 4] }
        time = { end = 5, dt = 2.5 }
        velocity = { u = -1 }
        tracers.q = { inflow = "1 + t", conserve = false }
        scheme.limiter = false
    """)
    work.run(backend)
    work.run(backend, "grid.refine=[1, 2]", "output.directory=fine")
    assert work.field("q", directory="fine")[::2] == pytest.approx(work.field("q"), abs=1e-6)
