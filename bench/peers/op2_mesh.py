"""Write a converted Airfoil mesh as OP2's airfoil_hdf5 reads it: `op2_mesh.py FROM TO`."""

import sys
from typing import Any

import h5py
import numpy as np

GAM, CFL, EPS, MACH = (float(np.float32(value)) for value in (1.4, 0.9, 0.05, 0.4))
FAR = (1, GAM**0.5 * MACH, 0, 1 / (GAM - 1) + 0.5 * GAM * MACH**2)
WALL, FARFIELD = 1, 2


def boundary_kinds(mesh: Any) -> Any:
    kinds = np.full((len(mesh["boundary_cell"]), 1), FARFIELD)
    for marker in mesh["markers"].values():
        if marker.attrs["name"] in ("wall", b"wall"):
            kinds[marker[:].ravel()] = WALL
    return kinds


def integers(mesh: Any) -> dict[str, Any]:
    """OP2's normals point the other way round an edge, so its ends change places."""
    return {
        "nodes": [len(mesh["x"])],
        "cells": [len(mesh["cell_nodes"])],
        "edges": [len(mesh["face_cells"])],
        "bedges": [len(mesh["boundary_cell"])],
        "pcell": mesh["cell_nodes"][:],
        "pedge": mesh["face_nodes"][:][:, ::-1],
        "pecell": mesh["face_cells"][:],
        "pbedge": mesh["boundary_nodes"][:][:, ::-1],
        "pbecell": mesh["boundary_cell"][:],
        "p_bound": boundary_kinds(mesh),
    }


def reals(mesh: Any) -> dict[str, Any]:
    cells = len(mesh["cell_nodes"])
    return {
        "p_x": mesh["x"][:],
        "p_q": np.tile(FAR, (cells, 1)),
        "p_qold": np.zeros((cells, 4)),
        "p_res": np.zeros((cells, 4)),
        "p_adt": np.zeros((cells, 1)),
        "gam": [GAM],
        "gm1": [GAM - 1],
        "cfl": [CFL],
        "eps": [EPS],
        "mach": [MACH],
        "alpha": [0],
        "qinf": FAR,
    }


def main() -> None:
    with h5py.File(sys.argv[1]) as mesh, h5py.File(sys.argv[2], "w") as out:
        for kind, dtype, arrays in (("int", "i4", integers(mesh)), ("double", "f8", reals(mesh))):
            for name, values in arrays.items():
                dataset = out.create_dataset(name, data=np.asarray(values, dtype))
                dataset.attrs["dim"] = np.int32(dataset.shape[-1])
                dataset.attrs["type"] = np.bytes_(kind)


if __name__ == "__main__":
    main()
