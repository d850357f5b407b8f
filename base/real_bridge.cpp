#include "base/real_bridge.h"

#include <dragonbox/dragonbox.h>
#include <fast_float/fast_float.h>

namespace
{

template <typename Real> ak_scaled shortest(Real value)
{
    namespace policy = jkj::dragonbox::policy;
    auto decimal =
        jkj::dragonbox::to_decimal(value, policy::sign::ignore, policy::trailing_zero::ignore);
    return {decimal.significand, decimal.exponent};
}

template <typename Real> Real nearest(ak_scaled number)
{
    auto binary =
        fast_float::compute_float<fast_float::binary_format<Real>>(number.exponent, number.digits);
    Real value = -1;
    if (binary.power2 >= 0)
        fast_float::to_float(false, binary, value);
    return value;
}

template <typename Real> Real read(const uint8_t *begin, const uint8_t *end)
{
    Real value = 0;
    fast_float::from_chars(reinterpret_cast<const char *>(begin),
                           reinterpret_cast<const char *>(end), value);
    return value;
}

} // namespace

static_assert(fast_float::powers::largest_power_of_five == AK_GREATEST_POWER);
const uint64_t *const ak_power_digits =
    fast_float::powers::power_of_five_128 -
    2 * static_cast<ptrdiff_t>(fast_float::powers::smallest_power_of_five);

ak_scaled ak_shortest_double(double value)
{
    return shortest(value);
}

ak_scaled ak_shortest_float(float value)
{
    return shortest(value);
}

double ak_nearest_double(ak_scaled number)
{
    return nearest<double>(number);
}

float ak_nearest_float(ak_scaled number)
{
    return nearest<float>(number);
}

double ak_read_double(const uint8_t *begin, const uint8_t *end)
{
    return read<double>(begin, end);
}

float ak_read_float(const uint8_t *begin, const uint8_t *end)
{
    return read<float>(begin, end);
}
