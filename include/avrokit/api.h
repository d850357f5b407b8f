/* Between these two, declarations have C's linkage and are exported from the shared library. */
#ifndef AVROKIT_API_H
#define AVROKIT_API_H

#ifdef __cplusplus
#define AK_BEGIN_API                                                                               \
    _Pragma("GCC visibility push(default)") extern "C"                                             \
    {
#define AK_END_API                                                                                 \
    }                                                                                              \
    _Pragma("GCC visibility pop")
#else
#define AK_BEGIN_API _Pragma("GCC visibility push(default)")
#define AK_END_API _Pragma("GCC visibility pop")
#endif

#endif
