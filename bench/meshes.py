"""Big meshes, made once under the build folder and converted, so that they load quickly."""

import shutil
from pathlib import Path

from jobs import BENCH, EXAMPLES, Job, airfoil_mesh, peers_python


def convert(build: Path, mesh: Path, to: Path) -> None:
    Job([build / "bin/yoke", "convert", mesh, to]).finish()


def converted_airfoil(build: Path, *arguments: int) -> Path:
    mesh = airfoil_mesh(build, *arguments)
    path = mesh.with_suffix(".h5")
    if not path.exists():
        convert(build, mesh, path)
    return path


def gmsh_mesh(build: Path, shape: Path, *options: str) -> Path:
    """It stays in Gmsh's own order."""
    path = build / "bench" / f"{shape.stem}.h5"
    if not path.exists():
        gmsh = [peers_python(build), build / "peers/bin/gmsh"]
        print(f"\nmeshing {shape.name}, which takes a minute or two, once", flush=True)
        job = Job([*gmsh, shape, *options, "-bin", "-o", "mesh.msh"])
        job.finish()
        convert(build, job.path / "mesh.msh", path)
    return path


def triangles(build: Path) -> Path:
    return gmsh_mesh(build, EXAMPLES / "euler/naca0012.geo", "-2", "-setnumber", "fineness", "13")


def tetrahedra(build: Path) -> Path:
    return gmsh_mesh(build, BENCH / "sphere/sphere.geo", "-3")


def in_op2_form(build: Path, mesh: Path) -> Path:
    path = mesh.with_name(f"op2-{mesh.name}")
    if not path.exists():
        job = Job([peers_python(build), BENCH / "peers/op2_mesh.py", mesh, "mesh.h5"])
        job.finish()
        shutil.move(job.path / "mesh.h5", path)
    return path
