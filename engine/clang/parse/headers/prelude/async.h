// libcu++'s barriers and pipelines.

#include <cuda/barrier>
#include <cuda/pipeline>
