/* plain-cg STEPS */
#include "bench/plain/plain.h"

enum {
    n = 4096,
    ROW = n + 2
};

#define AT(i, j) ((i) * (long)ROW + (j))

#include "examples/cg/kernels.c" /* NOLINT(bugprone-suspicious-include): to inline the same kernels */

#define EACH_ROW for (long i = 0; i < n; i++)
#define ALONG_ROW for (long at = AT(i + 1, 1); at <= AT(i + 1, n); at++)

static double *known, *u, *r, *p, *ap;

static double apply_all(const double *to)
{
    double pap = 0;
#pragma omp parallel for reduction(+ : pap)
    EACH_ROW {
#pragma omp simd reduction(+ : pap)
        ALONG_ROW {
            double term;
            apply(to + at, ap + at, &term);
            pap += term;
        }
    }
    return pap;
}

static double descend_all(double alpha)
{
    double rr = 0;
#pragma omp parallel for reduction(+ : rr) firstprivate(alpha)
    EACH_ROW {
#pragma omp simd reduction(+ : rr)
        ALONG_ROW {
            double term;
            descend(&alpha, p + at, ap + at, u + at, r + at, &term);
            rr += term;
        }
    }
    return rr;
}

static void turn_all(double rr, double before)
{
#pragma omp parallel for firstprivate(rr, before)
    EACH_ROW {
#pragma omp simd
        ALONG_ROW
            turn(&rr, &before, r + at, p + at);
    }
}

static double begin_all(void)
{
    double **fields[] = {&known, &u, &r, &p, &ap}, rr = 0;
    for (size_t field = 0; field < sizeof fields / sizeof *fields; field++)
        *fields[field] = zeros(ROW * ROW, sizeof(double));
    EACH_ROW
        for (long j = 0; j < n; j++)
            exact((const long[]){i, j}, known + AT(i + 1, j + 1));
    apply_all(known);
    EACH_ROW
        ALONG_ROW {
            double term;
            begin(ap + at, r + at, p + at, &term);
            rr += term;
        }
    return rr;
}

int main(int argc, char **argv)
{
    const long steps = begin_run(argc, argv);
    double rr = begin_all();

    const double began = seconds_now();
    for (long done = 0; done < steps && rr >= 1e-22; done++) {
        double alpha, before;
        length(&rr, (const double[]){apply_all(p)}, &alpha, &before);
        rr = descend_all(alpha);
        turn_all(rr, before);
    }
    const double seconds = seconds_now() - began;

    double error = 0;
    EACH_ROW
        ALONG_ROW {
            double own;
            compare(u + at, known + at, &own);
            error = own > error ? own : error;
        }
    printf("error=%.17g rr=%.17g seconds=%g\n", error, rr, seconds);
    return 0;
}
