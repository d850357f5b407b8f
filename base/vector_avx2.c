#include "base/vector.h"

#define EIGHT(value) value, value, value, value, value, value, value, value
#define SIXTEEN(value) EIGHT(value), EIGHT(value)

const struct ak_splats ak_splats = {
    .two = {SIXTEEN(2), SIXTEEN(2)},
    .space = {SIXTEEN(' '), SIXTEEN(' ')},
    .backslash = {SIXTEEN('\\'), SIXTEEN('\\')},
    .zero = {SIXTEEN('0')},
    .past_nine = {SIXTEEN(0x80 - 10)},
    .tenth = {EIGHT(6554)},
    .unmix = {EIGHT(10 * 256 - 1)},
};
