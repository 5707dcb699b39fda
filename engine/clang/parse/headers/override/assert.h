// Keeps assertions under NDEBUG: they say which inputs the author ruled out.

#pragma push_macro("NDEBUG")
#undef NDEBUG
#include_next <assert.h>
#pragma pop_macro("NDEBUG")
