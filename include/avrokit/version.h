#ifndef AVROKIT_VERSION_H
#define AVROKIT_VERSION_H

#define AK_VERSION "0.1.0"

#endif
