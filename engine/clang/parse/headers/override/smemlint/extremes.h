// Applies SMEMLINT_EXTREMES(Result, A, B) to each overload of min and max.

#define SMEMLINT_MIXED_EXTREMES(Narrow, Wide)                                  \
  SMEMLINT_EXTREMES(Narrow, Narrow, Narrow)                                    \
  SMEMLINT_EXTREMES(Wide, Wide, Wide)                                          \
  SMEMLINT_EXTREMES(Wide, Narrow, Wide)                                        \
  SMEMLINT_EXTREMES(Wide, Wide, Narrow)
SMEMLINT_MIXED_EXTREMES(int, unsigned)
SMEMLINT_MIXED_EXTREMES(long, unsigned long)
SMEMLINT_MIXED_EXTREMES(long long, unsigned long long)
SMEMLINT_MIXED_EXTREMES(float, double)
#undef SMEMLINT_MIXED_EXTREMES
#undef SMEMLINT_EXTREMES
