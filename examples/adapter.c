/* Build and check with:
 *   cc examples/adapter.c -o adapter -lm && rsverify check --command ./adapter --allow-skips
 * Each key occurs once in a request, and no string holds a quote, so strstr is enough. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 100 };

/* Stands for your own code. */
static double mmse(int count, const double *values, const double *weights, double gamma) {
    double total = 0, mass = 0;
    for (double z = -10; z <= 10; z += 0.025) {
        mass += exp(-z * z / 2);
        for (int truth = 0; truth < count; truth++) {
            double evidence = 0, miss = 0;
            for (int k = 0; k < count; k++) {
                double apart = values[k] - values[truth];
                double odds = weights[k] * exp(sqrt(gamma) * apart * z - gamma * apart * apart / 2);
                evidence += odds;
                miss += odds * apart;
            }
            total += weights[truth] * exp(-z * z / 2) * pow(miss / evidence, 2);
        }
    }
    return total / mass;
}

/* What follows a key such as "\"gamma\": ". */
static char *after(char *line, const char *key) { return strstr(line, key) + strlen(key); }

/* Read the list whose "[" is at `text`; 0 if it is too long, or null as for a density. */
static int list(char *text, double *numbers) {
    int count = 0;
    if (*text != '[') return 0;
    while (*text != ']' && count < MOST) numbers[count++] = strtod(text + 1, &text);
    return *text == ']' ? count : 0;
}

int main(void) {
    char *line = NULL;
    size_t size = 0;
    while (getline(&line, &size, stdin) > 0) {
        double means[MOST], variances[MOST], weights[MOST], spread = 0;
        char *id = after(line, "\"id\": \"");
        int count = list(after(line, "\"means\": "), means);
        list(after(line, "\"variances\": "), variances);
        list(after(line, "\"weights\": "), weights);
        for (int k = 0; k < count; k++) spread += variances[k];

        printf("{\"id\": \"%.*s\", ", (int)strcspn(id, "\""), id);
        if (strstr(line, "\"quantity\": \"mmse\"") && count && !spread)
            printf("\"value\": %.17g}\n", mmse(count, means, weights, atof(after(line, "\"gamma\": "))));
        else
            printf("\"skip\": \"mmse of finite priors only\"}\n");
    }
    return 0;
}
