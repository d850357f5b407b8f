#include "base/nearest.h"

#include <ctype.h>

enum { LONGEST = 64 };

/* Insertions, deletions, changes and swaps of neighbours, ignoring case. */
static size_t distance(ak_view a, ak_view b)
{
    size_t rows[3][LONGEST + 1] = {0};
    for (size_t i = 0; i <= a.size; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        for (size_t j = 0; j <= b.size; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            bool differs = tolower(a.bytes[i - 1]) != tolower(b.bytes[j - 1]);
            row[j] = ak_min(ak_min(above[j], row[j - 1]) + 1, above[j - 1] + differs);
            if (i > 1 && j > 1 && a.bytes[i - 1] == b.bytes[j - 2] &&
                a.bytes[i - 2] == b.bytes[j - 1])
                row[j] = ak_min(row[j], rows[(i + 1) % 3][j - 2] + 1);
        }
    }
    return rows[a.size % 3][b.size];
}

void ak_nearest_offer(ak_nearest *nearest, ak_view name)
{
    if (name.size > LONGEST || nearest->sought.size > LONGEST)
        return;
    size_t found = distance(nearest->sought, name);
    size_t longer = ak_max(name.size, nearest->sought.size);
    if (found < longer && found <= (longer + 1) / 2 &&
        (!nearest->name.bytes || found < nearest->distance))
        *nearest = (ak_nearest){nearest->sought, name, found};
}

ak_status ak_nearest_suggest(const ak_nearest *nearest, ak_error *error)
{
    return nearest->name.bytes
               ? ak_error_append(error, "; did you mean \"%s\"?", ak_excerpt_of(nearest->name).text)
               : error->status;
}

ak_status ak_error_suggest(ak_error *error, const char *misspelled, const char *const *names,
                           size_t count)
{
    ak_nearest nearest = {.sought = ak_view_of(misspelled)};
    for (size_t i = 0; i < count; i++)
        ak_nearest_offer(&nearest, ak_view_of(names[i]));
    return ak_nearest_suggest(&nearest, error);
}
