/* Sketching JSON text. It checks the grammar as far as it must to find its way; the pass that then
 * converts the text checks everything. */
#include "base/real_text.h"
#include "convert/infer/sketch.h"
#include "convert/json/unescape.h"

/* A double holds every whole number of this many digits, and prints no more than the second. */
enum { SAFE_DIGITS = 15, DOUBLE_DIGITS = 17, MOST_COUNTED_DIGITS = 1000000 };

static const uint8_t *observe_nested(ak_sketcher *self, ak_sketch *sketch, const uint8_t *in,
                                     uint64_t depth);

AK_INLINE void note_digits(ak_sketch *sketch, uint64_t whole, uint64_t places)
{
    sketch->whole_digits = (uint32_t)ak_max(sketch->whole_digits, whole);
    sketch->places = (uint32_t)ak_max(sketch->places, places);
}

/* For a number with a point or an exponent. */
static unsigned classify_fraction(const ak_numeral *number, double near)
{
    if (number->significant == 0)
        return AK_SAW_FRACTION;
    if (number->significant > DOUBLE_DIGITS || near == 0 || isinf(near))
        return AK_SAW_EXACT;
    if ((isnormal(near) && near < 0x1p63) || ak_numeral_equals(number, ak_shortest_double(near)))
        return AK_SAW_FRACTION;
    return isnormal(near) ? AK_SAW_FRACTION | AK_SAW_ROUNDED : AK_SAW_EXACT;
}

static unsigned classify(const ak_numeral *number)
{
    const uint8_t *text = number->text.bytes;
    double near = fabs(ak_read_double(text, text + number->text.size));
    int64_t value;
    if (number->whole.size + number->negative < number->text.size)
        return classify_fraction(number, near);
    if (ak_numeral_to_long(number, &value))
        return AK_SAW_EXACT;
    bool kept = near == 0 || ((uint64_t)near == ak_magnitude(value) &&
                              ak_numeral_equals(number, ak_shortest_double(near)));
    return kept ? AK_SAW_WHOLE : AK_SAW_WHOLE | AK_SAW_WIDE_WHOLE;
}

static AK_OUTLINE const uint8_t *observe_word(ak_sketcher *self, ak_sketch *sketch,
                                              const uint8_t *in)
{
    ak_view word = ak_json_word_at(in);
    ak_numeral number;
    double nonfinite;
    if (ak_nonfinite_named(word, &nonfinite)) {
        sketch->saw |= AK_SAW_NONFINITE;
    } else if (ak_numeral_scan(word, &number) && number.text.size == word.size) {
        int64_t last = number.significant ? ak_numeral_last_place(&number) : 0;
        int64_t whole = last + (int64_t)number.significant;
        sketch->saw |= classify(&number);
        note_digits(sketch, whole > 0 ? ak_min((uint64_t)whole, MOST_COUNTED_DIGITS) : 0,
                    number.exponent < 0 ? ak_min((uint64_t)-number.exponent, MOST_COUNTED_DIGITS)
                                        : 0);
    } else {
        return ak_parse_fail_expecting(self->parser, in, "a JSON value").in;
    }
    return in + word.size;
}

AK_INLINE const uint8_t *observe_number(ak_sketcher *self, ak_sketch *sketch, const uint8_t *in)
{
    ak_scaled number;
    unsigned digits;
    const uint8_t *after = ak_take_scaled(in + (*in == '-'), &number, &digits);
    bool whole = after && number.exponent == 0;
    bool plain = after && (whole ? digits <= SAFE_DIGITS ||
                                       (sketch->saw & AK_SAW_WIDE_WHOLE && digits < 19) ||
                                       number.digits < UINT64_C(1) << 53
                                 : number.digits < ak_powers_of_ten[DOUBLE_DIGITS]);
    if (AK_UNLIKELY(!plain))
        return observe_word(self, sketch, in);
    sketch->saw |= whole ? AK_SAW_WHOLE : AK_SAW_FRACTION;
    note_digits(sketch, (uint64_t)(digits + number.exponent), (uint64_t)-number.exponent);
    return after;
}

AK_INLINE const uint8_t *pass_string(ak_sketcher *self, const uint8_t *in)
{
    for (in++;;) {
        uint32_t unsafe = ak_vector_unsafe(ak_vector_load(in));
        in += unsafe ? __builtin_ctz(unsafe) : AK_VECTOR_BYTES;
        if (unsafe && *in == '"')
            return in + 1;
        if (unsafe && (*in != '\\' || in[1] < ' '))
            return ak_parse_fail_in_string(self->parser, in).in;
        in += unsafe ? 2 : 0;
    }
}

AK_INLINE const uint8_t *observe(ak_sketcher *self, ak_sketch *sketch, const uint8_t *in,
                                 uint64_t depth)
{
    if (AK_UNLIKELY(*in <= ' '))
        in = ak_json_skip_space(in);
    if (*in == '"') {
        sketch->saw |= AK_SAW_STRING;
        return pass_string(self, in);
    }
    if (*in <= '9')
        return observe_number(self, sketch, in);
    if (*in == '{' || *in == '[')
        return observe_nested(self, sketch, in, depth + 1);
    bool null = ak_json_at(in, "null");
    bool untrue = ak_json_at(in, "false");
    if (AK_UNLIKELY(!(null | untrue | ak_json_at(in, "true"))))
        return observe_word(self, sketch, in);
    sketch->saw |= null ? AK_SAW_NULL : AK_SAW_BOOLEAN;
    return in + 4 + untrue;
}

/* Reads from the opening brace, or the end of a value, to the next value or past the closing brace.
 * In the second case the key's `bytes` is NULL. */
static const uint8_t *read_key(ak_sketcher *self, const uint8_t *in, bool first, ak_view *key)
{
    ak_parser *parser = self->parser;
    *key = (ak_view){0};
    in = ak_json_skip_space(in + first);
    if (*in == '}')
        return in + 1;
    if (!first && *in++ != ',')
        return ak_parse_fail_expecting(parser, in - 1, "\",\" or \"}\"").in;
    /* The parser wants room for all the text that is left, and for its repair. */
    if (!ak_buffer_reserve(&self->scratch, 3 * (size_t)(parser->end - in) + AK_PARSE_SPARE_ROOM))
        return ak_parse_fail_memory(parser).in;
    parser->most_lead = INTPTR_MAX;
    return ak_parse_key(parser, (ak_cursor){in, self->scratch.bytes}, key);
}

static AK_OUTLINE const uint8_t *find_field(ak_sketcher *self, ak_sketch *sketch,
                                            ak_sketch_guess *guess, const uint8_t *in)
{
    ak_view key;
    const uint8_t *after = read_key(self, in, guess == &sketch->first, &key);
    if (!after)
        return NULL;
    guess->field = key.bytes ? ak_sketch_field_for(&self->arena, sketch, key,
                                                   self->text_offset + (uint64_t)(in - self->text))
                             : NULL;
    if (key.bytes && !guess->field)
        return ak_parse_fail_memory(self->parser).in;
    ak_text_guess_learn(&guess->text, ak_view_between(in, after));
    return after;
}

static const uint8_t *observe_values(ak_sketcher *self, ak_sketch *sketch, const uint8_t *in,
                                     bool first, uint64_t depth)
{
    for (ak_view key; in && (in = read_key(self, in, first, &key)) && key.bytes; first = false)
        in = observe(self, sketch->values, in, depth);
    return in;
}

static const uint8_t *observe_object(ak_sketcher *self, ak_sketch *sketch, const uint8_t *in,
                                     uint64_t depth)
{
    uint64_t serial = ++sketch->objects;
    size_t most_keys = sketch == &self->records ? AK_MOST_TOP_KEYS : AK_MOST_INNER_KEYS;
    sketch->saw |= AK_SAW_OBJECT;
    for (ak_sketch_guess *guess = &sketch->first; AK_LIKELY(!sketch->values);) {
        if (!(in = ak_text_guess_holds(&guess->text, in) ? in + guess->text.size
                                                         : find_field(self, sketch, guess, in)) ||
            !guess->field)
            return in;
        ak_sketch_field *field = guess->field;
        field->objects += field->last_object != serial;
        field->last_object = serial;
        if (!(in = observe(self, &field->value, in, depth))) {
            ak_fault_in_field(self->parser->fault, field->key);
            return NULL;
        }
        if (AK_UNLIKELY(sketch->field_count > most_keys))
            return ak_sketch_make_map(&self->arena, sketch)
                       ? observe_values(self, sketch, in, false, depth)
                       : ak_parse_fail_memory(self->parser).in;
        guess = &field->after;
    }
    return observe_values(self, sketch, in, true, depth);
}

static const uint8_t *observe_nested(ak_sketcher *self, ak_sketch *sketch, const uint8_t *in,
                                     uint64_t depth)
{
    if (AK_UNLIKELY(depth > self->parser->most_depth))
        return ak_parse_fail_depth(self->parser, in).in;
    if (*in == '{')
        return observe_object(self, sketch, in, depth);
    sketch->saw |= AK_SAW_ARRAY;
    if (!sketch->items && !ak_sketch_part(&self->arena, &sketch->items))
        return ak_parse_fail_memory(self->parser).in;
    if (*(in = ak_json_skip_space(in + 1)) == ']')
        return in + 1;
    for (uint64_t index = 0;; index++, in++) {
        if (!(in = observe(self, sketch->items, in, depth)))
            return ak_parse_failed_in_item(self->parser, index).in;
        if (*(in = ak_json_skip_space(in)) != ',')
            return *in == ']' ? in + 1
                              : ak_parse_fail_expecting(self->parser, in, "\",\" or \"]\"").in;
    }
}

const uint8_t *AK_VARIANT(ak_sketch_record)(ak_sketcher *sketcher, const uint8_t *in)
{
    return observe(sketcher, &sketcher->records, in, 0);
}
