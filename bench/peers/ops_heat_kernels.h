/* OPS's translator looks for kernels in headers, and copies them out: hence the bare 385. */

void start(const int *i, ACC<double> &u)
{
    const double turn = M_PI / 385;
    u(0, 0, 0) = sin(turn * (i[0] + 1)) * sin(turn * (i[1] + 1)) * sin(turn * (i[2] + 1));
}

void clear(ACC<double> &u)
{
    u(0, 0, 0) = 0;
}

void diffuse(const ACC<double> &u, ACC<double> &next)
{
    next(0, 0, 0) =
        0.4 * u(0, 0, 0) + 0.1 * ((u(0, 0, -1) + u(0, 0, 1)) + (u(0, -1, 0) + u(0, 1, 0)) +
                                  (u(-1, 0, 0) + u(1, 0, 0)));
}

void measure(const ACC<double> &u, double *energy)
{
    *energy += u(0, 0, 0) * u(0, 0, 0);
}
