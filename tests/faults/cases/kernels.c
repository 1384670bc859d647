/* All values are small whole numbers, or halves, so no order or device changes a result. */

void number(const long *index, double *q)
{
    *q = (double)(*index % 5);
}

void flux(const double q[2], double change[2])
{
    change[0] += q[1] - q[0];
    change[1] += q[0] - q[1];
}

void wall(const double *q, double *change)
{
    *change -= *q;
}

void advance(double *change, double *q)
{
    *q += *change;
    *change = 0;
}

void total(const double *q, double *sum)
{
    *sum += *q;
}

void diffuse(const double *u, double *next)
{
    *next = u[AT(-1, 0)] + u[AT(1, 0)] - 2 * u[AT(0, 1)];
}

void pour(const long *step, double *u)
{
    *u += (double)*step;
}

void listen(const double *u, double *heard)
{
    *heard = *u;
}

void count(long *passes)
{
    ++*passes;
}
