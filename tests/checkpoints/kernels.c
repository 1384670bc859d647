void start(const long i[1], real *u)
{
    *u = i[0] + 1;
}

void shift(const real *u, real *next)
{
    *next = gain * u[AT(-1)];
}

void listen(const real *u, real *heard)
{
    *heard = *u;
}

void roof(const long *step, int *corners)
{
    *corners += *step;
}

void tally(const long *offset, int count[2], long *total)
{
    count[0] += weights[0];
    count[1] += weights[1];
    *total += 1 + *offset;
}
