"""Published ocean, wind and turbulence files, against paths that SciPy integrates."""

import numpy as np
import pytest
import xarray
from conftest import real_backends
from decks import example
from scipy.integrate import solve_ivp
from scipy.interpolate import RegularGridInterpolator
from scipy.ndimage import distance_transform_edt

FILES = {
    "ocean": "Arctic20_1to5Feb_2016.nc",
    "winds": "nc4uvt.nc",
    "turbulence": "example_data_HIT.nc",
}


@pytest.mark.parametrize("name", FILES)
def test_the_examples_run_alike_on_1_and_4_ranks_and_validate(work, backend, real_file, name):
    work.write(example(name))
    words = [
        backend,
        f"velocity.file={real_file(FILES[name])}",
        f"run.max_steps={3 if 'simulated' in backend else 12}",
    ]
    work.run(*words)
    work.run(*words, "output.directory=four", ranks=4)
    assert work.record() == work.record("four")
    assert "validation passed" in work.on_deck("validate", *words, ranks=4)


@pytest.mark.parametrize("name", FILES)
def test_init_needs_no_help(work, real_file, name):
    work.call("init", real_file(FILES[name]), "--output", "deck.toml")
    work.run()
    assert np.nanmax(np.abs(work.field("dye") - work.field("dye", 0))) > 0.1


def departures(velocity, duration, x, y):
    def slope(time, points):
        return np.concatenate(velocity(time, *points.reshape(2, -1)))

    paths = solve_ivp(
        slope, (duration, 0), np.concatenate([x, y]), rtol=1e-7, atol=1e-7, max_step=duration / 64
    )
    return paths.y.reshape(2, len(x), -1)


def report(name, errors, change):
    print(
        f"{name}: mean error {errors.mean():.1e}, largest {errors.max():.1e}, "
        f"in {errors.size} cells that changed by {change:.2f} on average"
    )


@real_backends
def test_the_ocean_agrees_with_independent_paths(work, backend, real_file):
    path = real_file(FILES["ocean"])
    work.write(example("ocean"))
    work.run(
        backend,
        f"velocity.file={path}",
        "tracers={ q.initial = 'sin(x/60) * cos(y/50)', one = { initial = 1, inflow = 1 } }",
    )
    result = xarray.load_dataset(work.files("*.nc")[-1]).isel(time=0)
    data = xarray.load_dataset(path)
    assert result.time == data.time[-1]
    assert (result.z.values == data.depth.values).all()
    assert (result.q.isnull().values[:, ::4, ::4] == data.u.isnull().values[0]).all()
    assert (result.one.fillna(1) == 1).all()

    errors, changes = [], []
    for level in (0, 7, 12):
        axes = (86400.0 * np.arange(5), data.Y.values, data.X.values)
        u, v = (
            RegularGridInterpolator(
                axes, data[c].fillna(0).values[:, level] / 1000, bounds_error=False, fill_value=0
            )
            for c in "uv"
        )
        x, y = (points.ravel() for points in np.meshgrid(result.x[::3], result.y[::3]))
        paths = departures(lambda t, x, y, u=u, v=v: (u((t, y, x)), v((t, y, x))), 4 * 86400, x, y)
        # Paths that stay two cells from any coast and from the open sides.
        sea = np.pad(data.u.notnull().values[0, level, 1:-1, 1:-1], 1)
        clearance = RegularGridInterpolator(
            axes[1:], distance_transform_edt(sea), bounds_error=False, fill_value=0
        )
        open_sea = clearance((paths[1], paths[0])).min(axis=1) > 2
        expected = np.sin(paths[0, :, -1] / 60) * np.cos(paths[1, :, -1] / 50)
        errors.append(np.abs(result.q.values[level, ::3, ::3].ravel() - expected)[open_sea])
        changes.append(np.abs(np.sin(x / 60) * np.cos(y / 50) - expected)[open_sea])
    errors = np.concatenate(errors)
    report("ocean", errors, np.concatenate(changes).mean())
    assert errors.size > 10000
    assert errors.mean() < 3e-3
    assert errors.max() < 0.3


@real_backends
def test_the_winds_agree_with_independent_paths(work, backend, real_file):
    path = real_file(FILES["winds"])
    work.write(example("winds"))
    work.run(
        backend,
        f"velocity.file={path}",
        "time.end=172800",
        "tracers={ q.initial = 'sin(x*pi/90) * cos(y*pi/60)' }",
    )
    result = xarray.load_dataset(work.files("*.nc")[-1]).isel(time=0)
    data = xarray.load_dataset(path, decode_times=False).isel(time=0)

    def tracer(x, y):
        return np.sin(x * np.pi / 90) * np.cos(y * np.pi / 60)

    errors, changes = [], []
    for level in (850, 500, 200):
        axes = (data.lat.values, np.append(data.lon, 180))
        u, v = (
            RegularGridInterpolator(
                axes,
                np.pad(data[c].sel(lev=level), ((0, 0), (0, 1)), "wrap").astype(float),
                bounds_error=False,
                fill_value=0,
            )
            for c in "UV"
        )

        def velocity(_, x, y, u=u, v=v):
            place, degree = (y, (x + 180) % 360 - 180), 6371000 * np.pi / 180
            return u(place) / (degree * np.cos(np.radians(y))), v(place) / degree

        x, y = (points.ravel() for points in np.meshgrid(result.x[::4], result.y[::4]))
        paths = departures(velocity, 172800, x, y)
        inside = np.abs(paths[1]).max(axis=1) < 68
        expected = tracer(*paths[:, :, -1])
        errors.append(np.abs(result.q.sel(z=level).values[::4, ::4].ravel() - expected)[inside])
        changes.append(np.abs(tracer(x, y) - expected)[inside])
    errors = np.concatenate(errors)
    report("winds", errors, np.concatenate(changes).mean())
    assert errors.size > 8000
    assert errors.mean() < 1.5e-3
    assert errors.max() < 0.05
