#ifndef SHOAL_VERSION_H
#define SHOAL_VERSION_H

#define SHOAL_VERSION "0.1.0"

// Rises whenever a scene's checksum changes.
#define SHOAL_MODEL_VERSION 2

#endif
