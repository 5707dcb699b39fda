// Cooperative groups.

#include <cooperative_groups.h>
