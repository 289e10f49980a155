"""Snapshots of chosen fields and cells."""

import h5py
import numpy as np
import pytest
import xarray
from decks import MIXED


@pytest.mark.parametrize(
    ("words", "cells"),
    [
        (["output.compression=4"], np.s_[:, :, :]),
        (["output.stride=[3, 2, 20]"], np.s_[::20, ::2, ::3]),
        (["output.crop={ z = 0.4 }", "output.compression=1"], np.s_[13:14, :, :]),
        (
            ["output.crop={ x = [0.6, 0.9], y = [-1, -0.5] }", "output.stride=2"],
            np.s_[::2, :5:2, 14:21:2],
        ),
    ],
)
def test_a_part_holds_the_values_and_coordinates_of_the_whole(work, words, cells):
    work.write(MIXED)
    work.run("time.end=0.2", "output.directory=whole")
    whole = xarray.load_dataset(work.files("*.nc", "whole")[-1])
    for ranks in (1, 6):
        work.run("time.end=0.2", "--overwrite", "output.fields=['step']", *words, ranks=ranks)
        part = xarray.load_dataset(work.files("*.nc")[-1])
        assert part.equals(whole[["step"]].isel(dict(zip("zyx", cells, strict=True))))
        assert (
            f'Dimensions="{" ".join(map(str, part.step.shape[1:]))}"' in work.record()["series.xmf"]
        )
        assert "identical" in work.call("diff", *work.files("*.h5"), *work.files("*.h5", "whole"))


def test_compression_shrinks_a_sparse_field(work):
    work.write(MIXED)
    work.run("time.end=0.1", "output.compression=1", ranks=2)
    with h5py.File(work.files("*.nc")[0]) as snapshot:
        assert snapshot["step"].id.get_storage_size() < snapshot["step"].nbytes / 20


@pytest.mark.parametrize(
    ("word", "message"),
    [
        ("output.fields=['blbo']", "blob"),
        ("output.crop={ x = [2, 3] }", "output.crop"),
        ("output.stride=0", "output.stride"),
        ("output.compression=10", "output.compression"),
    ],
)
def test_an_impossible_choice_is_refused(work, word, message):
    work.write(MIXED)
    assert message in work.run(word, status=2)
