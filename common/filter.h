/* The seccomp filter of each role. */
#ifndef FILTER_H
#define FILTER_H

#include "common/proto.h"

int filter_load(enum role role);

#endif
