/* The imports that registries leave out because their serializers have them built in. Each is
 * written from its documented fields, which is all that the wire needs. */
#ifndef AK_CONVERT_PROTO_COMMON_IMPORTS_H
#define AK_CONVERT_PROTO_COMMON_IMPORTS_H

typedef struct ak_common_import {
    const char *path;
    const char *text;
} ak_common_import;

/* Up to one with no path. */
extern const ak_common_import ak_common_imports[];

#endif
