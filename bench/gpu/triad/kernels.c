/* All values are whole numbers, so the total is exact in any order. */

void start(const long i[1], double *b, double *c)
{
    *b = i[0] % 7;
    *c = i[0] % 5 + 1;
}

void triad(const double *b, const double *c, double *a)
{
    *a = *b + 3 * *c;
}

void measure(const double *b, double *total)
{
    *total += *b;
}
