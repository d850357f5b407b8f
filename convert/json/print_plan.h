/* The plan that prints records as JSON: flat routines of steps. A step is some constant text, such
 * as `},"name":`, stored as one vector, and then one value. */
#ifndef AK_CONVERT_JSON_PRINT_PLAN_H
#define AK_CONVERT_JSON_PRINT_PLAN_H

#include "base/vector.h"
#include "convert/json/escape.h"
#include "convert/json/unions.h"
#include "schema/batch.h"
#include "schema/plans.h"

/* A step's action is the ak_form of its value, or one of these. AK_FORM_NULL is text alone. */
enum {
    /* Null, which skips `skip` steps, or the value that those steps print. */
    AK_PRINT_OPTIONAL = AK_FORM_COUNT,
    /* A union whose stray values are tagged, with a routine for each branch. */
    AK_PRINT_CAREFUL_UNION,
    AK_PRINT_JUMP,
    AK_PRINT_END,
};

typedef struct ak_print_routine ak_print_routine;

typedef struct ak_print_step {
    uint8_t text[AK_VECTOR_BYTES];
    uint8_t text_size;
    uint8_t action;
    uint8_t null_byte; /* of an optional */
    uint16_t depth;    /* records that the routine has opened around this step */
    uint32_t skip;
    const ak_type *type;
    union {
        const ak_print_routine *routine; /* for a record, or each item of an array or map */
        const ak_view *symbols;          /* quoted */
        const uint32_t *branch_starts;   /* in steps from this one */
        const struct ak_careful_union *careful;
    };
} ak_print_step;

/* Its last text ends in a separator, which the caller overwrites after the last item. */
struct ak_print_routine {
    const ak_print_step *steps;
    uint64_t depth; /* the deepest that it opens */
};

typedef struct ak_careful_union {
    ak_union_shape shape;
    ak_print_routine branches[];
} ak_careful_union;

/* It takes an ak_dialect, and gives the routine that prints one line. */
ak_plan_compiler ak_print_plan_compile;

/* The same for some of the schema's types: a routine for each that is not NULL. */
ak_print_routine *ak_print_plan_compile_each(ak_arena *arena, const ak_schema *schema,
                                             const ak_dialect *dialect, const ak_type *const *types,
                                             size_t count);

/* What printing checks, and so what a walk must check to explain why it stopped. */
ak_checks ak_checks_for(const ak_dialect *dialect);

typedef struct ak_printer {
    ak_buffer *out;
    const uint8_t *end; /* of the input, with padding after it */
    const ak_limits *limits;
    size_t most_text;
    bool replace_invalid;
    ak_buffer repaired;
    uint64_t replaced;
    uint64_t empty_items;
    const uint8_t *room_end; /* while `out` is before it, any step but a string fits */
} ak_printer;

/* Names and nulls make text from no data, so that part of it needs a bound of its own. */
AK_INLINE void ak_printer_start_batch(ak_printer *printer, ak_buffer *out, const ak_limits *limits,
                                      const ak_dialect *dialect)
{
    printer->out = out;
    printer->limits = limits;
    printer->most_text = limits->block_bytes;
    printer->replace_invalid = dialect->style.replace_invalid;
}

/* Each returns the first record. */
AK_INLINE const uint8_t *ak_printer_start_records(ak_printer *printer, ak_view records)
{
    printer->end = records.bytes + records.size;
    printer->empty_items = printer->replaced = 0;
    printer->most_text += AK_ESCAPE_GROWTH * records.size;
    return records.bytes;
}

AK_INLINE const uint8_t *ak_printer_start_run(ak_printer *printer, const ak_run *run)
{
    return ak_printer_start_records(printer, ak_run_view(run));
}

/* Appends the text of `count` records, and returns the byte after them. Returns NULL if a record
 * is bad, the text passes `most_text`, or memory runs out. */
typedef const uint8_t *ak_record_printer(ak_printer *printer, const ak_print_routine *routine,
                                         const uint8_t *in, uint64_t count);
AK_DECLARE_VARIANTS(ak_record_printer, ak_print_records);

#endif
