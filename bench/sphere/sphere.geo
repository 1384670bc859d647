// A sphere of unit diameter in a spherical far field, filled with about a million tetrahedra.
//
//     gmsh -3 sphere.geo

DefineConstant[ fineness = 1 ];

SetFactory("OpenCASCADE");
Sphere(1) = {0, 0, 0, 10};
Sphere(2) = {0, 0, 0, 0.5};
BooleanDifference(3) = { Volume{1}; Delete; }{ Volume{2}; Delete; };
body() = Surface In BoundingBox{-1, -1, -1, 1, 1, 1};
far() = Abs(Boundary{ Volume{3}; });
far() -= body();
Physical Surface("body") = body();
Physical Surface("farfield") = far();
Physical Volume("air") = {3};

// Edges grow with the distance from the centre.
Field[1] = MathEval;
Field[1].F = "0.0555 * Max(0.5, Sqrt(x^2 + y^2 + z^2))";
Background Field = 1;
Mesh.MeshSizeFactor = 1 / fineness;
Mesh.MeshSizeExtendFromBoundary = 0;
