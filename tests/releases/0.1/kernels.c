void number(const long *at, real *u)
{
    *u = row_step * at[0] + at[1];
}

void gather(const real *u, double *total, double *most)
{
    *total = *most = u[AT(-1, 0)] + u[AT(0, 1)];
}

void share(const double *weight, double load[2])
{
    load[0] += *weight;
    load[1] += *weight;
}
